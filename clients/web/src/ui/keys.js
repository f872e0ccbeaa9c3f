// The directions of the arrow keys.

/** How far east and north each arrow key points. @type {Record<string, number[]>} */
export const ARROWS = { ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
