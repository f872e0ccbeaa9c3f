// What the page says about its controls, which depends on whether the visitor has a mouse.

export const HINTS = matchMedia("(pointer: coarse)").matches
  ? {
      welcome:
        "Tap to walk or attack, and hold for more. Drag to look around. Equip a weapon from your inventory.",
      target: "Tap a foe to attack",
      touch: true,
    }
  : {
      welcome:
        "Click or WASD to walk, and right-click for more. Drag to look around. Equip a weapon from your inventory.",
      target: "Tab / click · Shift+click T2",
    };
