// A stub that lets its importer compile on its own. `src/surface/program.rs` replaces this file with the same function,
// generated from four expressions.

#import surface/inputs

// Returns the value of each expression, scaled so that its range runs from 0 to 1.
fn mapped_values(inputs: Inputs) -> vec4f {
    return vec4f(0.0);
}
