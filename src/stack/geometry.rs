//! An entry's place on the map, as the window's handles edit it. Any kind that has keys of these names gets handles.

use super::StackEntry;
use crate::settings::{List, Slot, Table, entry_at};

impl StackEntry {
    /// The value of a key such as `radius`, unless it has none.
    pub fn number(&mut self, name: &str) -> Option<f64> {
        if let Slot::Number(number) = self.value(name)? { Some(*number) } else { None }
    }

    pub fn set_number(&mut self, name: &str, value: f64) {
        if let Some((spec, Slot::Number(number))) = entry_at(self, name).map(|entry| (entry.spec, entry.slot)) {
            *number = value.clamp(spec.limits[0], spec.limits[1]);
        }
    }

    /// Its `at`, unless it has none.
    pub fn centre(&mut self) -> Option<[f64; 2]> {
        pair(self.value("at")?).map(|[x, y]| [*x, *y])
    }

    pub fn set_centre(&mut self, point: [f64; 2]) {
        if let Some([x, y]) = entry_at(self, "at").and_then(|entry| pair(entry.slot)) {
            [*x, *y] = point;
        }
    }

    /// The points of its `path`, if it has that key.
    pub fn path(&mut self) -> Option<Vec<[f64; 2]>> {
        Some(self.list("path")?.items().into_iter().filter_map(pair).map(|[x, y]| [*x, *y]).collect())
    }

    /// Replaces its path, unless that would be too long.
    pub fn set_path(&mut self, points: &[[f64; 2]]) {
        let fits = self.entries().iter().any(|entry| entry.spec.name == "path" && points.len() <= entry.spec.max_items);
        let Some(list) = self.list("path").filter(|_| fits) else { return };
        list.clear();
        for point in points {
            pair(list.push_default()).into_iter().for_each(|[x, y]| [*x, *y] = *point);
        }
    }

    /// Its pinned `heights`, if it has that key.
    pub fn heights(&mut self) -> Option<Vec<f64>> {
        let number = |item| if let Slot::Number(number) = item { Some(*number) } else { None };
        Some(self.list("heights")?.items().into_iter().filter_map(number).collect())
    }

    pub fn set_heights(&mut self, heights: &[f64]) {
        let Some(list) = self.list("heights") else { return };
        list.clear();
        for height in heights {
            if let Slot::Number(number) = list.push_default() {
                *number = *height;
            }
        }
    }

    /// Adds a point to its path before `index`, which is neither end. A pinned height lies midway between its neighbours.
    pub fn insert_point(&mut self, index: usize, point: [f64; 2]) {
        let (mut path, mut heights) = (self.path().unwrap_or_default(), self.heights().unwrap_or_default());
        path.insert(index, point);
        self.set_path(&path);
        if heights.len() + 1 == path.len() && self.path().is_some_and(|now| now == path) {
            heights.insert(index, heights[index - 1].midpoint(heights[index]));
            self.set_heights(&heights);
        }
    }

    /// Takes a point out of its path, unless only two are left.
    pub fn remove_point(&mut self, index: usize) {
        let count = self.path().map_or(0, |path| path.len());
        for name in ["path", "heights"].into_iter().filter(|_| count > 2) {
            if let Some(list) = self.list(name)
                && list.items().len() == count
            {
                list.remove(index);
            }
        }
    }

    fn list(&mut self, name: &str) -> Option<&mut dyn List> {
        if let Slot::List(list) = self.value(name)? { Some(list) } else { None }
    }
}

fn pair(slot: Slot<'_>) -> Option<[&mut f64; 2]> {
    let Slot::Pair(pair) = slot else { return None };
    if let [Slot::Number(x), Slot::Number(y)] = *pair { Some([x, y]) } else { None }
}
