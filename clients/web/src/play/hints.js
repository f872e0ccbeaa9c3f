// What the page says about its controls, which depends on whether the visitor has a mouse.

export const HINTS = matchMedia("(pointer: coarse)").matches
  ? {
      walk: "Tap to walk or attack, and hold for more.",
      match: "The fight begins with your first move. Tap your opponent to attack.",
      target: "Tap a foe to attack",
      touch: true,
    }
  : {
      walk: "Click or WASD to walk, and right-click for more.",
      match: "The fight begins with your first move. Click your opponent or press Space to attack.",
      target: "Tab / click · Shift+click T2",
    };

/** @param {boolean} canTurn Only the 3D view can. */
export const welcome = (canTurn) =>
  `${HINTS.walk} ${canTurn ? "Drag to look around. " : ""}Equip a weapon from your inventory.`;
