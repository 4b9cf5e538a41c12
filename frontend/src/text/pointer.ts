// A finger taps where a mouse clicks.

/** Unit tests run without a page. */
export const onTouchScreen = "matchMedia" in globalThis && matchMedia("(pointer: coarse)").matches;

export const [Click, click] = onTouchScreen ? ["Tap", "tap"] : ["Click", "click"];
