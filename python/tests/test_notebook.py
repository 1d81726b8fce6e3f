from pathlib import Path

import nbclient
import nbformat

NOTEBOOK = Path(__file__).parents[1] / "examples" / "from-rules-to-submission.ipynb"


def test_the_notebook_goes_from_rules_to_a_submission(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    law, guess, submission, stress, value, thermograph = (output.data for output in outputs if "data" in output)

    assert printed.startswith("Kevin computed True\nNicky computed True\n") and "\nKevin\nNicky\n" in printed
    assert ">proved<" in law["text/html"] and "value(pile(n / 2))" in law["text/html"]
    assert "status='refuted'" in guess["text/plain"] and "The solution is wrong" in guess["text/html"]
    assert "# Status: proved" in submission["text/html"]
    assert "status='computed', tests=3" in stress["text/plain"]
    assert value["text/plain"] == "Value('{{3/2|-1/2}|{-1|-3}}')" and r"\frac{3}{2}" in value["text/latex"]
    assert "temperature=Fraction(5, 4)" in thermograph["text/plain"] and "<svg" in thermograph["image/svg+xml"]
