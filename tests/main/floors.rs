//! The order of the folders, as the table in docs/architecture.md gives it.

use std::path::{Path, PathBuf};

/// The natural systems, which never import each other.
const SYSTEMS: u32 = 2;

/// Each folder's floor, and its place from the left.
fn places() -> Vec<(String, (u32, usize))> {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let rows = page.lines().filter_map(|line| {
        let cells: Vec<_> = line.split('|').collect();
        Some((cells.get(1)?.trim().parse::<u32>().ok()?, cells.get(2)?.split('`').skip(1).step_by(2)))
    });
    rows.flat_map(|(floor, names)| names.zip(0..).map(move |(name, place)| (name.to_owned(), (floor, place)))).collect()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn no_folder_imports_from_above_it_or_from_another_system() {
    let (places, mut imports) = (places(), 0);
    let place = |name: &str| places.iter().find(|(known, _)| known == name).map(|(_, place)| *place);
    for (root, marker) in [("src", "crate::"), ("shaders", "#import ")] {
        for path in files(root.as_ref()) {
            let parts: Vec<_> =
                path.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect();
            // Tests may use anything, and these two only list the rest.
            if parts.iter().any(|part| ["tests", "twin"].contains(&part.as_str()))
                || ["lib", "main"].contains(&&*parts[1])
            {
                continue;
            }
            let own = place(&parts[1]).unwrap_or_else(|| panic!("{} is on no floor", path.display()));
            for rest in std::fs::read_to_string(&path).unwrap().split(marker).skip(1) {
                let paths = rest
                    .strip_prefix('{')
                    .map_or(vec![rest], |all| all.split('}').next().unwrap().split(", ").collect());
                let is_below =
                    |other: (u32, usize)| other == own || (other < own && (other.0, own.0) != (SYSTEMS, SYSTEMS));
                for name in paths.iter().filter_map(|path| path.split(|letter: char| !letter.is_alphanumeric()).next())
                {
                    assert!(place(name).is_some_and(is_below), "{} imports `{name}`", path.display());
                    imports += 1;
                }
            }
        }
    }
    assert!(imports > 500, "only {imports} imports were found");
}
