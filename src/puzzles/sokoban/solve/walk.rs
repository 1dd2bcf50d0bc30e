//! From pushes to a script: the player takes a shortest way to each.

use super::maze::{Maze, Push, State};
use crate::puzzles::sokoban::bits::Bits;
use crate::puzzles::sokoban::moves::{Direction, Move};

pub fn script<const N: usize>(maze: &Maze<N>, pushes: &[Push]) -> Vec<u8> {
    let State { mut boxes, mut player } = maze.start;
    let mut letters = Vec::new();
    // The squares within each distance of where the player must stand.
    let mut rings: Vec<Bits<N>> = Vec::new();
    for &Push { from, direction } in pushes {
        let mut ring = Bits::only(maze.next(from, direction.opposite()));
        while !ring.has(player) {
            assert!(rings.last() != Some(&ring), "a search gives only pushes that the player can reach");
            rings.push(ring);
            ring |= maze.around(ring) & (maze.floor - boxes);
        }
        while let Some(ring) = rings.pop() {
            if let Some(step) = Direction::ALL.into_iter().find(|&step| ring.has(maze.next(player, step))) {
                letters.push(Move::new(step, false).letter());
                player = maze.next(player, step);
            }
        }
        letters.push(Move::new(direction, true).letter());
        boxes = boxes.after_move(from, maze.next(from, direction));
        player = from;
        if boxes == maze.goals {
            break;
        }
    }
    letters
}
