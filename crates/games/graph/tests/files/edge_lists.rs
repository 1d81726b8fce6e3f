use grundy_graph::Header::{Absent, Present, Unstated};

use crate::{assert_graphs, assert_refused, read};

#[test]
fn every_way_to_save_a_graph_reads_the_same() {
    let texts = [
        "1 2\n2 3",
        "\u{FEFF}Source,Target\r\n1,2\r\n2,3\r\n",
        "# a path\n\n1\t2\n 2 \u{A0}3 # last\n3\n",
        "\"u\";\"v\"\n\"1\";\"2\";\"\"\n;;\n\"2\"; \"3\";\n",
        "sep=;\nFROM;TO\n1;2\n2;3\n",
        "1 2,\n2,3\n",
        "1，2\n2，3\n",
        "```csv\nsource,target\n1,2\n2,3\n```\n",
        "1 2#first\n2 3# caf\u{FFFD}\n",
        "% asym caf\u{FFFD}\n% 2 3 3\n1 2 1 1262300400\n2 3 1 1262300401\n",
        "// a path\n1 2\n2 3\n",
        "1 2 {}\n2 3 {'weight': 0.5, 'name': \"x's, y\"}\n",
        "1,2,{'weight': 1, 'colour': 'red'}\n2,3,{}\n",
        "1 2\t5\n2 3\t-7e-3\n",
        "1;2;0,5\n2;3;1\n",
        "source,target,weight\n1,2,0.5\n2,3,\n",
        "source;target;weight\n1;2;0,5\n2;3;1\n",
        "Source,Target,Type,Weight\n1,2,Directed,1\n2,3,Directed,1\n",
        "id,label,target,source\n7,a road,2,1\n8,\"b, c\",3,2\n",
        "Target,Source\n2,1\n3,2\n",
        "u v w\n1 2 7\n2 3 7\n",
        "a,b,cost\n1,2,7\n2,3,7\n",
        "node1,node2\n1,2\n2,3\n",
        "node2,node1\n2,1\n3,2\n",
        "Node A,Node B\n1,2\n2,3\n",
        "id1 id2\n1 2\n2 3\n",
        "\"V1\",\"V2\"\n1,2\n2,3\n",
        "parent child\n1 2\n2 3\n",
        "FromNodeId\tToNodeId\n1\t2\n2\t3\n",
        ",source,target\n0,1,2\n1,2,3\n",
        ",0,1\n0,1,2\n1,2,3\n",
        "\"\",\"from\",\"to\"\n\"1\",1,2\n\"2\",2,3\n",
        "\tsource\ttarget\n0\t1\t2\n1\t2\t3\n",
        "Road map,\n,\nsource,target\n1,2\n2,3\n",
        "source,target\n1,2\nsource,target\n2,3\n",
    ];
    assert_graphs("g", Unstated, &texts.map(|text| (text, "3: 1>2 2>3")));
}

#[test]
fn names_stay_names() {
    assert_graphs(
        "g",
        Unstated,
        &[
            ("a b", "2: a>b"),
            ("-1 2\n2 -3", "3: -1>2 2>-3"),
            ("Saint-Denis Paris\nSaint-Malo", "3: Saint-Denis>Paris"),
            ("Rome Pisa\nSaint-Denis", "3: Rome>Pisa"),
            ("0-0 0-1\n1-1", "3: 0-0>0-1"),
            ("10:30 11:00", "2: 10:30>11:00"),
            ("C#1,C#2\nC#2,C#3", "3: C#1>C#2 C#2>C#3"),
            ("%1 %2\nf(x) a[0]", "4: %1>%2 f(x)>a[0]"),
            ("New York,Boston\nBoston, San Jose \n", "3: New York>Boston Boston>San Jose"),
            ("Paris (France),Rome,5\n", "2: Paris (France)>Rome"),
            ("\"1-2\"\n\"(1\" \"2)\"\n\"1:\" \"a->b\"", "5: (1>2) 1:>a->b"),
            ("\"DhC\"", "1:"),
            ("ground 1\n1 2", "3: ground>1 1>2"),
            ("ground 2\n4 3", "4: ground>2 4>3"),
            ("lone\na b", "3: a>b"),
            ("graph a\na b", "3: graph>a a>b"),
            ("0 1\n1 0", "2: 0>1 1>0"),
            ("u v\nv w", "3: u>v v>w"),
            ("u v\nw w\nw w", "1: w>w w>w"),
            ("u v 3\nv w 4", "3: u>v v>w"),
            ("a\nfrom,to\nto,a", "3: from>to to>a"),
            ("node1 node2\nnode3 node4", "4: node1>node2 node3>node4"),
            ("a1 a2\nb1 b2", "4: a1>a2 b1>b2"),
            ("start end", "2: start>end"),
            ("source,target,weight\nsource,sink,1\nlone,,", "3: source>sink"),
        ],
    );
}

#[test]
fn a_file_may_say_that_it_is_undirected() {
    let texts = [
        "% sym unweighted\n1 2\n2 3\n",
        "Source,Target,Type\n1,2,Undirected\n2,3,Undirected\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n%note\n3 3 2\n1 2\n2 3\n",
        "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 2 .5\n2 1 .5\n2 3 1\n3 2 1\n",
        "0 1 0\n1 0 1\n0 1 0\n",
        "3\n0,1,0\n1,0,1\n0,1,0\n",
    ];
    assert_graphs("g", Unstated, &texts.map(|text| (text, "3: 1-2 2-3")));
}

#[test]
fn a_matrix_takes_its_names_from_its_titles() {
    let texts = [
        ",a,b,c\na,0,1,0\nb,0,0,2.5\nc,0,0,0\n",
        "name a b c\na 0 1 0\nb 0 0 1\nc 0 0 0\n",
        "a b c\n0 1 0\n0 0 1\n0 0 0\n",
    ];
    assert_graphs("g", Unstated, &texts.map(|text| (text, "3: a>b b>c")));
}

#[test]
fn a_header_that_fits_needs_an_option() {
    let cases = [
        ("4\n1 2\n2 3\n", "4: 1>2 2>3"),
        ("4 2\n1 2\n2 3\n", "4: 1>2 2>3"),
        ("4 2\n0 1\n1 3\n", "4: 0>1 1>3"),
        ("3 2\n1 2 9\n2 3 9\n", "3: 1>2 2>3"),
        ("3 2\na b\nb c\n", "3: a>b b>c"),
        ("left right\n1 2\n", "2: 1>2"),
        ("My graph\nsecond try\n1 2\n", "2: 1>2"),
        ("Graph 1\n1 2\n", "2: 1>2"),
        ("Stadt,Nachbar\na,b\n", "2: a>b"),
        ("Person,Friend\nAlice,Bob\n", "2: Alice>Bob"),
        ("city1,city2\nRome,Pisa\n", "2: Rome>Pisa"),
        ("Road map\nRome Pisa\n", "2: Rome>Pisa"),
        ("Roads\nsource,target\na,b\n", "2: a>b"),
        ("x,y,z\n1,2,3\n", "2: 1>2"),
    ];
    assert_refused("g", Unstated, &cases.map(|(text, _)| (text, 1, "--header")));
    assert_refused("g", Unstated, &cases.map(|(text, _)| (text, 1, "--no-header")));
    assert_graphs("g", Present, &cases);
    assert_graphs("g", Absent, &[("4 2\n1 2\n2 3\n", "4: 4>2 1>2 2>3"), ("id1 id2\n1 2", "4: id1>id2 1>2")]);
    assert_graphs("g", Absent, &[("source target\n1 2", "2: 1>2")]);
    assert_graphs(
        "g",
        Unstated,
        &[("4 3\n1 2\n2 3\n", "4: 4>3 1>2 2>3"), ("2 2\n1 2\n2 3\n", "3: 2>2 1>2 2>3"), ("1\n", "1:")],
    );
}

#[test]
fn a_header_is_checked() {
    assert_refused(
        "g",
        Present,
        &[
            ("3\n1 2\n2 4\n", 3, "1 to 3"),
            ("3\n0 1\n2 3\n", 3, "0 to 2"),
            ("3 9999999999\n1 2\n", 1, "declares 9999999999 edges"),
            ("4\na b\n", 1, "declares 4 vertices"),
            ("99999999999\n", 1, "at most"),
            ("a b\nb c\n", 1, "leave out --header"),
            ("My graph\n3 2\n1 2\n2 3\n", 2, "size"),
            ("", 1, "no header"),
        ],
    );
}

#[test]
fn other_notations_are_never_odd_names() {
    assert_refused(
        "g",
        Unstated,
        &[
            ("1-2\n2-3\n", 1, "could be an edge"),
            ("Rome-Pisa\nPisa-Bari\n", 1, "could be an edge"),
            ("a|b\n", 1, "could be an edge"),
            ("1--2;\n", 1, "could be an edge"),
            ("1->2;\n2->3;\n", 1, "arrow"),
            ("a -> b\n", 1, "leave out the mark"),
            ("1 - 2\n2 - 3\n", 1, "leave out the mark"),
            ("(1, 2)\n(2, 3)\n", 1, "bracket"),
            ("<1,2>\n", 1, "bracket"),
            ("- 1 2\n- 2 3\n", 1, "bullet"),
            ("0 1\n1 {}\n", 2, "bracket"),
            ("1\n3 2\n1 2\n2 3\n", 1, "number of graphs"),
            ("(1 2)\n", 1, "bracket"),
            ("[1,2],\n[2,3],\n", 1, "bracket"),
            ("[[\"a\", \"b\"]]", 1, "bracket"),
            ("'New York'\n", 1, "double quotes"),
            ("1: 2\n2: 3\n", 1, "--graph-format adjacency"),
            ("1:2,3\n", 1, "--graph-format adjacency"),
            ("1 2 3\n2 4\n", 2, "--graph-format adjacency"),
            ("0 1 2\n1\n2\n", 1, "--graph-format adjacency"),
            ("1 2 3\n2 1 3\n3 1 2\n", 1, "--graph-format adjacency"),
            ("1,2 2,3 3,4\n", 1, "one edge a line"),
            ("1 2 2 3 3 4\n", 1, "one edge a line"),
            ("DhC\n", 1, "--graph-format graph6"),
            (">>sparse6<<:DaYn\n", 1, "--graph-format graph6"),
            ("c note\np edge 2 1\ne 1 2\n", 1, "--graph-format dimacs"),
            ("graph g {\n1 -- 2\n}\n", 1, "--graph-format dot"),
            ("digraph\n{\n}\n", 1, "--graph-format dot"),
            ("{\n\"nodes\": []\n}", 1, "JSON"),
            ("graph [\nnode [\n", 1, "GML"),
            ("<?xml version='1.0'?>\n<graphml>", 1, "GraphML"),
            ("*Vertices 2\n*Edges\n1 2\n", 1, "Pajek"),
            ("010\n101\n010\n", 1, "matrix"),
            ("0 5 2\n5 0 1\n2 1 0\n", 1, "matrix of weights"),
            (",a,b\na,,1\nb,1,\n", 1, "matrix"),
            ("% bip unweighted\n1 1\n", 1, "bipartite"),
        ],
    );
}

#[test]
fn faults_name_their_line() {
    assert_refused(
        "g",
        Unstated,
        &[
            ("a b\n\nb c 5\n", 3, "has 3 columns"),
            ("New York,Boston\nSan Jose\n", 1, "quotes"),
            ("source target\n0 1 2\n1 2 3\n", 2, "more columns than there are titles"),
            ("source,target,weight\na;b;1\n", 2, "separator"),
            ("Source,Target,Type\na,b,Directed\nb,c,Undirected\n", 3, "mixes"),
            ("a,b\n#N/A,c\n", 2, "spreadsheet"),
            ("#1,#2\n#2,#3\n", 1, "comment"),
            ("1,2\n2,NA\n", 2, "missing"),
            ("from,to\n-,-\n1,2\n", 2, "dashes"),
            ("1 2\n２ 3\n", 2, "could be the name `2`"),
            ("Room #1,Room #2\n", 1, "comment"),
            ("a b\ncaf\u{FFFD} b\n", 2, "save it as UTF-8"),
        ],
    );
}

#[test]
fn an_edge_remembers_its_line() {
    let graph = read("g", "from to\n# note\na b\nlone\n\nb c\n", Unstated).unwrap();
    assert_eq!([0, 1].map(|edge| graph.edge_error(edge, "bad").place().unwrap().line), [3, 6]);
}

#[test]
fn titles_and_headers_among_other_things_are_noticed() {
    let cases = [
        ("id,parent_id\n2,root\n3,2\n", 1, "column titles"),
        ("Team A,Team B\nAjax,PSV\nPSV,Roma\n", 1, "column titles"),
        ("state,next_state\nidle,busy\n", 1, "column titles"),
        ("source,target\nRome,Pisa\nSan Marino,\n", 3, "one name or two"),
        ("4 3\n1 2\n2 3\n3 4\n0 0\n", 1, "more than the graph"),
        ("4 3\n1 2\n2 3\n3 4\n2\n1 3\n", 1, "more than the graph"),
        ("4 3 1\n1 2 5\n2 3 6\n3 4 7\n", 1, "more than the graph"),
    ];
    assert_refused("g", Unstated, &cases);
    assert_graphs("g", Unstated, &[("Team A,Team B\nTeam B,Team C\n", "3: Team A>Team B Team B>Team C")]);
}

#[test]
fn two_forms_of_a_name_are_one_vertex_and_two_spellings_are_refused() {
    let same = [("1 2.0\n2 3\n3E+00 4", "4: 1>2.0 2.0>3 3>4"), ("a \u{E9}\ne\u{301} b", "3: a>é é>b")];
    assert_graphs("g", Absent, &same);
    assert_graphs("g", Absent, &[("2 \"2.0\"", "2: 2>2.0"), ("Rome \"ROME\"\na A", "4: Rome>ROME a>A")]);
    let cases = [
        ("Rome Pisa\nPISA Bari", 2, "could be the name `Pisa`"),
        ("Rome Pisa.\nPisa Bari", 1, "could be the name `Pisa`"),
        ("source,target,weight\na,b,2\nTotal,,2", 3, "totals"),
    ];
    assert_refused("g", Unstated, &cases);
}
