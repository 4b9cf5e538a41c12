// The words of the menu and the dialogs, which are loaded with them.

import { count } from ".";

const MOST_LABELS = 12;

const listed = (labels: string[]) =>
  labels.slice(0, MOST_LABELS).join(", ") +
  (labels.length > MOST_LABELS ? ` and ${labels.length - MOST_LABELS} more` : "");

export const teamWords = {
  menu: {
    share: "Share",
    phone: "Open on phone",
    timeline: "Timeline and search",
    downloads: "Reports and downloads",
    project: "Project settings",
    import: "Import a project",
    settings: "Settings",
    history: "History",
    signOut: "Sign out",
  },

  roles: { viewer: "Viewer", reviewer: "Reviewer", admin: "Admin" },

  share: {
    title: (project: string) => `Share ${project}`,
    invite: "Invite a guest",
    name: "Guest's name",
    role: "Role",
    create: "Create link",
    code: "The link as a QR code",
    rolesDetail: "A reviewer marks, replies and can publish a version. A viewer looks and measures.",
    once: (expires: string) => `It admits one person, until ${expires}. Copy it now: it is not shown again.`,
    onlyHere: "This address works only on this computer. For other people, run meshcue serve --host lan.",
    members: "People",
    you: "you",
    guest: "Guest",
    invitedBy: (name: string) => `Invited by ${name}`,
    remove: "Remove",
    confirmRemove: "End their access",
    account: "Account",
    chooseAccount: "Add an account…",
    add: "Add",
    links: "Unused links",
    anyone: "Anyone with the link",
    madeBy: (maker: string, expires: string) => `By ${maker}, until ${expires}`,
    revoke: "Revoke",
  },

  phone: {
    code: "QR code of the link",
    scan: (expires: string) => `Scan this on the same network. It signs you in once, until ${expires}.`,
    renew: "New code",
    listening: "This server listens on your network until you turn that off.",
    off: "Turn off",
    isOff: "This server no longer listens on your network.",
  },

  timeline: {
    moments: "Timeline",
    hits: "Search results",
    empty: "Nothing has happened yet.",
    noHit: "Nothing has all of these words.",
    older: "Show older",
    kinds: { mark: "mark", reply: "reply to", submission: "message", version: "summary", approval: "decision" },
  },

  project: {
    name: "Name",
    rename: "Rename",
    renameDetail: "Links and agents that use the first name go on working.",
    guestsSeeSource: "Guests see source code",
    archive: "Archive",
    archiveDetail: "An archived project can be read but not changed.",
    restore: "Restore",
    restoreDetail: "This project is archived, so nobody can change it.",
    delete: "Delete for good",
    deleteTitle: "Delete",
    deleteDetail: (name: string) =>
      `This removes every version, mark and approval, and cannot be undone. Type “${name}” to confirm.`,
    confirm: "Name, to confirm",
  },

  import: {
    file: "Archive",
    name: "Name",
    namePlaceholder: "The name that it had",
    detail: "Its people become names without access, and their approvals do not count here.",
    begin: "Import",
    done: (versions: number, marks: number) => `Imported ${count(versions, "version")} and ${count(marks, "mark")}.`,
    open: "Open the project",
  },

  downloads: {
    model: "Model",
    review: "Review report",
    reports: {
      html: "To read or print, with pictures.",
      csv: "One row a mark, for a spreadsheet.",
      json: "Every field, for a program.",
      bcf: "BCF 2.1, for BIM tools. Metres, Z up.",
    },
    decimalComma: "Decimal commas in CSV",
    whole: "Files",
    original: ["Original", "As published, byte for byte."],
    archive: ["Project", "Every version and mark, for another server."],
  },

  approval: {
    title: "Approval",
    titles: {
      approved: (version: string) => `Approve ${version}`,
      changes_requested: (version: string) => `Request changes to ${version}`,
    },
    confirm: { approved: "Approve this version", changes_requested: "Request these changes" },
    comment: "Comment",
    commentPlaceholder: "Comment (optional)",
    nothingOpen: "No sent mark is open, and no requirement is unmet.",
    open: (labels: string[]) => `${count(labels.length, "mark")} still open: ${listed(labels)}`,
    unmet: (labels: string[]) => `${count(labels.length, "requirement")} not met: ${listed(labels)}`,
    openThen: (labels: string[]) => `Open then: ${listed(labels)}`,
    unmetThen: (labels: string[]) => `Not met then: ${listed(labels)}`,
    unsent: {
      approved: (amount: number) =>
        `You have ${count(amount, "unsent mark or reply", "unsent marks or replies")}, which approving does not send.`,
      changes_requested: (amount: number) =>
        `This also sends your ${count(amount, "unsent mark or reply", "unsent marks or replies")}.`,
    },
    blocked: (names: string[]) => `It is not approved while the request of ${names.join(", ")} stands.`,
    yoursDoesNotCount: "You are a guest: your decision is recorded, but does not count.",
    replaces: "This replaces your earlier decision.",
    deeds: { approved: "approved", changes_requested: "requested changes" },
    stale: "Stale: the units or up axis have changed since.",
    whyNot: {
      guest: "Does not count: a guest's decision.",
      left: "Does not count: they can no longer review here.",
      imported: "Does not count: imported from an archive.",
    },
  },
} as const;
