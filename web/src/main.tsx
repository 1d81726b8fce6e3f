import { render } from "preact";
import { App } from "./App";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/editor.css";
import "./styles/answers.css";
import "./styles/play.css";
import "./styles/cells.css";

render(<App />, document.body);
