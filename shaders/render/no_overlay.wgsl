// The overlay's value at a cell that has none.
const NO_OVERLAY = -1e30;
