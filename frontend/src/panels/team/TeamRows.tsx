import {
  Download,
  FolderInput,
  History,
  ListOrdered,
  LogOut,
  Pencil,
  Settings,
  Smartphone,
  UserPlus,
  type LucideIcon,
} from "lucide-preact";
import { useEffect } from "preact/hooks";
import { csrfToken, hasAccount, isLoopback, project } from "../../api/page";
import { caller, callerWanted } from "../../state/caller";
import { openDialog, type DialogName } from "../../state/dialogs";
import { onPhone } from "../../state/preferences";
import { shownVersion } from "../../state/project";
import { isAdmin, isGuest } from "../../state/rights";
import { teamWords } from "../../text/team";
import { closeMenuAround } from "../Menu";

const words = teamWords.menu;

function opener(dialog: DialogName, Icon: LucideIcon, label: string) {
  const open = (event: MouseEvent) => {
    closeMenuAround(event);
    openDialog.value = dialog;
  };
  return (
    <button type="button" class="menu-row" onClick={open}>
      <Icon aria-hidden="true" />
      {label}
    </button>
  );
}

const link = (address: string, Icon: LucideIcon, label: string) => (
  <a class="menu-row" href={address}>
    <Icon aria-hidden="true" />
    {label}
  </a>
);

/** The menu's rows for the project and the server, as far as this person may use them. */
export function TeamRows() {
  useEffect(() => void (callerWanted.value = true), []);
  const you = caller.answer.value;
  const runsServer = you?.role === "admin";
  const isInsider = Boolean(you && !you.guest);
  return (
    <>
      {project && opener("timeline", ListOrdered, words.timeline)}
      {shownVersion.value && !onPhone.value && opener("export", Download, words.downloads)}
      {project && !isGuest.value && opener("share", UserPlus, words.share)}
      {isAdmin.value && opener("project", Pencil, words.project)}
      {!project && isInsider && opener("import", FolderInput, words.import)}
      {(runsServer || !isLoopback(location.href)) && opener("phone", Smartphone, words.phone)}
      {isInsider && <hr />}
      {isInsider && link("/settings", Settings, words.settings)}
      {runsServer && link("/admin/", History, words.history)}
      {hasAccount && (
        <form method="post" action="/sign-out">
          <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
          <button class="menu-row">
            <LogOut aria-hidden="true" />
            {words.signOut}
          </button>
        </form>
      )}
    </>
  );
}
