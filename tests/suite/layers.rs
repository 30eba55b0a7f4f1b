//! The layers of `docs/design.md`, read from the sources: imports go one way, and never in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A path such as `crate::kernel::Tree`, or a module such as `kernel::tree`.
type Segments = Vec<String>;

const LAYERS: [&[&str]; 16] = [
    &["machine", "envelope"],
    &["puzzle", "group"],
    &["contracts"],
    &["tables"],
    &["engine"],
    &["registry"],
    &["search"],
    &["kernel", "network"],
    &["heuristics"],
    &["group_search", "game_search"],
    &["external"],
    &["engines"],
    &["runner", "quick", "explore", "verify", "check", "graph", "learn", "conformance"],
    &["plugin"],
    &["config"],
    &["cli"],
];

/// Each module of a crate, with the paths that it mentions outside comments and tests.
struct Crate(BTreeMap<Segments, Vec<Segments>>);

impl Crate {
    fn read(folder: &str) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.read_folder(&Path::new(crate::ROOT).join(folder), &[]);
        modules
    }

    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            let module = if name == "mod" || name == "lib" { parent.to_vec() } else { [parent, &[name]].concat() };
            if path.is_dir() {
                self.read_folder(&path, &module);
            } else {
                self.0.insert(module, paths_in(&std::fs::read_to_string(path).unwrap()));
            }
        }
    }

    /// The module that defines what `path` means in `module`, through any re-exports. `None` for another crate's.
    fn home(&self, module: &[String], path: &[String]) -> Option<Segments> {
        let (mut at, mut names) = (module.to_vec(), path.iter().peekable());
        while let Some(name) = names.peek() {
            let child = [&at[..], &[name.to_string()]].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                _ if self.0.contains_key(&child) => at = child,
                _ => break,
            }
            names.next();
        }
        if at == module {
            return None;
        }
        let mut imports = self.0[&at].iter().filter(|import| import.last() == names.peek().copied());
        imports.find_map(|import| self.home(&at, import)).or(Some(at))
    }

    fn imports(&self) -> BTreeMap<&Segments, BTreeSet<Segments>> {
        let homes = |module, paths: &[Segments]| paths.iter().filter_map(|path| self.home(module, path)).collect();
        self.0.iter().map(|(module, paths)| (module, homes(module, paths))).collect()
    }
}

/// `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths_in(source: &str) -> Vec<Segments> {
    let lines = source.lines().take_while(|line| !["#[test]", "#[cfg(test)]"].contains(line));
    let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    // A visibility imports nothing.
    let code = code.replace("pub(in crate::", "pub(in ");
    let (mut paths, mut prefixes, mut path) = (Vec::new(), Vec::<Segments>::new(), Segments::new());
    for piece in code.split_inclusive(|symbol: char| !symbol.is_alphanumeric() && symbol != '_') {
        let (word, end) = piece.split_at(piece.char_indices().last().unwrap().0);
        path.extend((!word.is_empty()).then(|| word.to_owned()));
        if end == "{" && word.is_empty() && !path.is_empty() {
            prefixes.push([prefixes.last().cloned().unwrap_or_default(), std::mem::take(&mut path)].concat());
        } else if end != ":" {
            if !path.is_empty() {
                paths.push([prefixes.last().cloned().unwrap_or_default(), std::mem::take(&mut path)].concat());
            }
            prefixes.pop_if(|_| end == "}");
        }
    }
    paths.retain(|path| path.len() > 1);
    paths
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut circles = Vec::new();
    for modules in [Crate::read("src"), Crate::read("puzzles/src")] {
        let mut graph = petgraph::Graph::<String, ()>::new();
        let nodes: BTreeMap<_, _> =
            modules.0.keys().map(|module| (module, graph.add_node(module.join("::")))).collect();
        for (module, homes) in modules.imports() {
            graph.extend_with_edges(
                homes.iter().filter(|&home| home != module).map(|home| (nodes[module], nodes[home])),
            );
        }
        assert!(graph.edge_count() > graph.node_count());
        let groups = petgraph::algo::tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1);
        circles.extend(groups.map(|group| group.iter().map(|&node| graph[node].clone()).collect::<Vec<_>>()));
    }
    assert!(circles.is_empty(), "{circles:?}");
}

#[test]
fn no_layer_imports_a_later_one() {
    let layer = |module: &Segments| LAYERS.iter().position(|names| names.contains(&module[0].as_str())).unwrap();
    for (module, homes) in Crate::read("src").imports().into_iter().filter(|(module, _)| !module.is_empty()) {
        for home in homes.iter().filter(|home| !home.is_empty()) {
            assert!(layer(home) <= layer(module), "{module:?} imports {home:?}");
        }
    }
}
