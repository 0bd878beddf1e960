//! A cluster as branches: each cell hangs from the one that it stuck to.

use glam::Vec3;

use super::Cluster;
use super::cluster::FACES;

/// Parents come before their children.
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// The middle of its cell, to the east, to the south and upward.
    pub place: Vec3,
    /// A seed has none.
    pub parent: Option<usize>,
    /// The child that carries the most.
    pub heir: Option<usize>,
    /// The cells that hang from it, and itself.
    pub weight: u32,
    /// The steps out to its furthest tip.
    pub reach: u32,
}

impl Tree {
    pub fn of(cluster: &Cluster) -> Self {
        let indices = cluster.indices();
        let node = |(index, cell): (usize, glam::IVec3)| {
            let earliest = FACES.iter().filter_map(|face| indices.get(&(cell + face)).copied()).min();
            let parent = earliest.filter(|parent| *parent < index && index >= cluster.seeds);
            Node { place: cell.as_vec3() + 0.5, parent, heir: None, weight: 1, reach: 0 }
        };
        let mut nodes: Vec<_> = cluster.cells().enumerate().map(node).collect();
        for index in (0..nodes.len()).rev() {
            let Node { parent: Some(parent), weight, reach, .. } = nodes[index] else { continue };
            if nodes[parent].heir.is_none_or(|heir| nodes[heir].weight <= weight) {
                nodes[parent].heir = Some(index);
            }
            nodes[parent].weight += weight;
            nodes[parent].reach = nodes[parent].reach.max(reach + 1);
        }
        Self { nodes }
    }

    /// Takes the lattice's steps out of the branches. Seeds and tips stay where they are.
    pub fn smoothed(mut self, passes: u32) -> Self {
        for _ in 0..passes {
            let eased = |node: &Node| match (node.parent, node.heir) {
                (Some(parent), Some(heir)) => {
                    node.place.midpoint(self.nodes[parent].place.midpoint(self.nodes[heir].place))
                }
                _ => node.place,
            };
            self.nodes = self.nodes.iter().map(|node| Node { place: eased(node), ..*node }).collect();
        }
        self
    }

    /// Each line of heirs whose first has at least this `reach`, from the node that it forks from to its tip.
    pub fn branches(&self, reach: u32) -> impl Iterator<Item = Vec<usize>> {
        let starts_one = move |(index, node): &(usize, &Node)| {
            node.reach >= reach && node.parent.is_none_or(|parent| self.nodes[parent].heir != Some(*index))
        };
        self.nodes.iter().enumerate().filter(starts_one).map(|(index, node)| {
            node.parent.into_iter().chain(std::iter::successors(Some(index), |at| self.nodes[*at].heir)).collect()
        })
    }
}
