// Every word on the page.

const count = (amount: number, one: string, many = `${one}s`) =>
  `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;

export const text = {
  product: "MeshCue",
  tabTitle: (title: string) => `${title} · MeshCue`,
  cancel: "Cancel",
  close: "Close",
  dismiss: "Dismiss",
  retry: "Try again",
  loading: "Loading…",

  connection: {
    offline: "Offline",
    offlineDetail: "Offline. What you write is kept here, and is sent when the connection is back.",
    unreachable: "The server cannot be reached.",
    unexpected: (status: number) => `The server answered with status ${status}.`,
    signedOut: "You are signed out",
    signedOutDetail: "Ask the agent for a new link, or run meshcue on the server's computer. Your marks are kept.",
    gone: "This project is not available",
    goneDetail: "It has been removed, or you no longer have access to it.",
    failed: "This could not be loaded",
  },

  projects: {
    title: "Projects",
    all: "All projects",
    empty: "No projects yet",
    emptyDetail: "Ask your agent to publish a model, drop a file on this page, or run:",
    emptyCommand: "meshcue open model.step --project bracket",
    name: "Project",
    version: "Version",
    agent: "Agent",
    marks: "Open marks",
    changed: "Last activity",
    unread: (amount: number) => `${amount} unread`,
    justNow: "just now",
  },

  versions: {
    title: "Versions",
    current: "Current version",
    unsent: (amount: number) => count(amount, "unsent mark"),
    arrived: (active: string, shown: string) => `${active} has arrived. What you have marked stays on ${shown}.`,
    other: (active: string, shown: string) => `You are looking at ${shown}. The current version is ${active}.`,
    show: (version: string) => `Show ${version}`,
    changes: (version: string) => `What changed in ${version}`,
    none: "Nothing is published yet",
    noneDetail: "The model appears here as soon as the agent publishes it. You can also drop a file on this page.",
  },

  presence: {
    title: "Who is here",
    person: (name: string, you: boolean, version?: string | null) =>
      `${name}${you ? " (you)" : ""}${version ? `, on ${version}` : ""}`,
    listening: (agent: string) => `${agent} is waiting`,
    away: (agent: string) => `${agent} is not waiting`,
  },

  stage: {
    model: (version: string) => `Model, ${version}`,
    loading: (version: string) => `Loading ${version}…`,
    noWebGl: "This browser cannot show 3D",
    noWebGlDetail:
      "MeshCue needs WebGL 2. Turn on graphics acceleration in the browser's settings, or open this link in a " +
      "current Chrome, Edge, Firefox or Safari. You can still read marks and write to the agent.",
    views: "Standard views",
    tools: "Tools",
    label: (label: string) => `Mark ${label}`,
  },

  commands: {
    select: "Select",
    pin: "Pin",
    fit: "Fit",
    edges: "Edges",
    views: {
      home: "Home",
      front: "Front",
      back: "Back",
      left: "Left",
      right: "Right",
      top: "Top",
      bottom: "Bottom",
    },
    parts: "Parts panel",
    review: "Marks panel",
    hide: "Hide the selected part",
    showAll: "Show all parts",
    send: "Send",
    publish: "Publish files",
    theme: "Theme",
    help: "Help",
    orbit: { left: "Orbit left", right: "Orbit right", up: "Orbit up", down: "Orbit down" },
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    applyTool: "Use the tool at the centre",
    withKey: (label: string, key: string) => `${label} (${key})`,
  },

  hints: {
    select: "Choose a part to find it in the list",
    pin: "Click the model to pin a note",
  },

  themes: { auto: "Auto", light: "Light", dark: "Dark" },

  help: {
    title: "Controls",
    groups: { tools: "Tools", marks: "Marks", view: "View", model: "With the model focused", page: "Page" },
    pointer: "Mouse and touch",
    gestures: [
      ["Orbit", "Drag"],
      ["Pan", "Right-drag, or two fingers"],
      ["Zoom", "Wheel, or pinch"],
    ],
    keys: { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" } as Record<string, string>,
    control: "Ctrl",
    shift: "Shift",
    licences: "Third-party licences",
  },

  parts: {
    title: "Parts",
    unnamedGroup: "Group",
    hide: (name: string) => `Hide ${name}`,
    show: (name: string) => `Show ${name}`,
    hidden: "hidden",
    mark: "Mark this part",
    showAll: "Show all",
    helpers: "Show helper volumes",
    roles: {
      modifier: "modifier",
      negative: "negative",
      support_blocker: "blocker",
      support_enforcer: "enforcer",
    },
  },

  model: {
    title: "Model",
    size: "Size",
    triangles: "Triangles",
    units: "Units",
    up: "Up axis",
    unitNames: {
      unspecified: "Not specified",
      mm: "Millimetres",
      cm: "Centimetres",
      m: "Metres",
      in: "Inches",
      ft: "Feet",
    },
    axes: { y: "Y", z: "Z" },
    noUnit: "units",
    declare: (unitName: string) => `Use ${unitName.toLowerCase()}`,
  },

  note: {
    label: "Note",
    placeholder: "What should change here?",
    keys: "Enter saves, Esc cancels",
    save: "Save",
    tooLong: (length: number, limit: number) =>
      `This is ${count(length - limit, "character")} too long. The limit is ${limit.toLocaleString("en")}.`,
  },

  marks: {
    title: "Marks",
    empty: "No marks on this version",
    emptyDetail: "With the Pin tool, click the model and write what should change.",
    unsent: "Not sent yet",
    sent: "Sent",
    saving: "Saving…",
    lost: "Not found on this version",
    unsaved: "Not saved",
    edit: (label: string) => `Edit ${label}`,
    delete: (label: string) => `Delete ${label}`,
  },

  send: {
    overall: "About the whole model",
    goAhead: "Go ahead without confirming",
    button: (agent: string) => `Send to ${agent}`,
    queued: "Queued. It is sent when the connection is back.",
    heldBack: "Nothing was sent, because a mark could not be saved.",
  },

  exchange: {
    title: "Messages",
    you: "You",
    sent: (labels: string[], version: string) =>
      labels.length > 6 ? `${count(labels.length, "mark")} on ${version}` : `${labels.join(", ")} on ${version}`,
    confirmed: "Confirmed",
    corrected: "Correction",
    unfinished: "Sealed unfinished",
    woke: (agent: string) => `Sent. ${agent} was waiting for it.`,
    read: (agent: string) => `${agent} has read it.`,
    nobody: "Sent, but no agent is waiting. Paste this to yours:",
    sentence: (project: string, id: number) =>
      `I have sent feedback in MeshCue. Read submission ${id} of the project "${project}".`,
    copy: "Copy",
    copied: "Copied",
    understood: (agent: string) => `${agent} understood`,
    goAhead: "Go ahead",
    correct: "Correct this",
    correction: "Correction",
    correctionPlaceholder: "What did it get wrong?",
    sendCorrection: "Send correction",
  },

  publish: {
    dropVersion: "Drop to publish a new version",
    dropProject: "Drop to start a project",
    uploading: (name: string) => `Uploading ${name}`,
    importing: "Importing…",
    noModel: (suffixes: string[]) => `There is no model among these files. MeshCue reads ${suffixes.join(", ")}.`,
    busy: "Another upload is still running. Wait for it, or cancel it.",
  },
} as const;
