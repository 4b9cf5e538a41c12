import { useEffect, useState } from "preact/hooks";
import { call, callPages } from "../../api/client";
import { isLoopback, project } from "../../api/page";
import type { Answer } from "../../api/routes";
import { following } from "../../state/answers";
import { openDialog } from "../../state/dialogs";
import { status } from "../../state/project";
import { isAdmin, mayChange } from "../../state/rights";
import { teamWords } from "../../text/team";
import { Copyable } from "../Copyable";
import { Dropdown } from "../Dropdown";
import { formatMoment } from "../format";
import { useAttempt } from "./attempt";
import { FormDialog, TextField } from "./FormDialog";

const { share: words, roles } = teamWords;
const GUEST_ROLES = { reviewer: roles.reviewer, viewer: roles.viewer };

type People = Answer<"members">;
type Change = (act: () => Promise<unknown>) => void;

const people = following(
  () => openDialog.value === "share",
  async () => {
    const pages = await callPages("members", { project });
    return {
      members: pages.flatMap((page) => page.members),
      invites: pages.flatMap((page) => page.invites),
      others: pages.flatMap((page) => page.others),
    };
  },
);

function InviteForm() {
  const [name, setName] = useState("");
  const [role, setRole] = useState<keyof typeof GUEST_ROLES>("reviewer");
  const [link, setLink] = useState<Answer<"invite">>();
  const { onSubmit, failure } = useAttempt();
  const create = async () => {
    setLink(await call("invite", { project, name: name.trim() || undefined, role, qr: true }));
    setName("");
    people.renew();
  };
  return (
    <section>
      <h3>{words.invite}</h3>
      <form class="form-row" onSubmit={onSubmit(create)}>
        <TextField label={words.name} value={name} onInput={setName} />
        <Dropdown label={words.role} names={GUEST_ROLES} value={role} choose={setRole} />
        <button class="button">{words.create}</button>
      </form>
      {failure}
      {link?.qr && !isLoopback(link.url) && <img class="qr-code" src={link.qr} alt={words.code} />}
      {link && <Copyable words={link.url} />}
      <p class="aside">{link ? words.once(formatMoment(link.expires)) : words.rolesDetail}</p>
      {link && isLoopback(link.url) && <p class="aside caution">{words.onlyHere}</p>}
    </section>
  );
}

function MemberRow({ person, change }: { person: People["members"][number]; change: Change }) {
  const { member, name, role, guest, you, invited_by } = person;
  const [removing, setRemoving] = useState(false);
  const facts = [guest && words.guest, guest && invited_by && words.invitedBy(invited_by), !guest && !you && member];
  return (
    <li class="form-row" aria-label={name}>
      <div>
        <p class="clipped">
          {name} {you && <span class="tag">{words.you}</span>}
        </p>
        <p class="aside">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {isAdmin.value && !you ? (
        <>
          <Dropdown
            label={words.role}
            names={(guest ? GUEST_ROLES : roles) as typeof roles}
            value={role}
            choose={(next) => change(() => call("set_member", { project, member, role: next }))}
          />
          <button
            type="button"
            class={removing ? "button error" : "quiet-button"}
            onBlur={() => setRemoving(false)}
            onClick={({ detail: clicks }) => {
              if (removing && clicks < 2) change(() => call("remove_member", { project, member }));
              setRemoving(true);
            }}
          >
            {removing ? words.confirmRemove : words.remove}
          </button>
        </>
      ) : (
        <span class="muted">{roles[role]}</span>
      )}
    </li>
  );
}

function AddForm({ others, change }: { others: People["others"]; change: Change }) {
  const [member, setMember] = useState("");
  const [role, setRole] = useState<keyof typeof roles>("reviewer");
  const add = async () => {
    await call("set_member", { project, member, role });
    setMember("");
  };
  return (
    <div class="form-row">
      <select aria-label={words.account} value={member} onChange={(event) => setMember(event.currentTarget.value)}>
        <option value="">{words.chooseAccount}</option>
        {others.map((account) => (
          <option key={account.member} value={account.member}>
            {account.name} ({account.member})
          </option>
        ))}
      </select>
      <Dropdown label={words.role} names={roles} value={role} choose={setRole} />
      <button type="button" class="button" disabled={!member} onClick={() => change(add)}>
        {words.add}
      </button>
    </div>
  );
}

function UnusedLinks({ invites, change }: { invites: People["invites"]; change: Change }) {
  return (
    <section>
      <h3>{words.links}</h3>
      <ul aria-label={words.links}>
        {invites.map(({ invite, name, role, maker, expires }) => (
          <li key={invite} class="form-row">
            <div>
              <p class="clipped">{name ?? words.anyone}</p>
              <p class="aside">{words.madeBy(maker, formatMoment(expires))}</p>
            </div>
            <span class="muted">{roles[role]}</span>
            <button
              type="button"
              class="quiet-button"
              onClick={() => change(() => call("revoke_invite", { project, invite: String(invite) }))}
            >
              {words.revoke}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Share() {
  const { attempt, failure } = useAttempt("queued");
  const change: Change = (act) => attempt(() => act().finally(people.renew));
  useEffect(people.renew, [status.value?.event]);
  const { members = [], invites = [], others = [] } = people.answer.value ?? {};
  return (
    <FormDialog title={words.title(status.value?.title ?? "")}>
      {mayChange.value && <InviteForm />}
      {members.length + others.length > 0 && (
        <section>
          <h3>{words.members}</h3>
          <ul aria-label={words.members}>
            {members.map((person) => (
              <MemberRow key={person.member} person={person} change={change} />
            ))}
          </ul>
          {isAdmin.value && others.length > 0 && <AddForm others={others} change={change} />}
        </section>
      )}
      {invites.length > 0 && <UnusedLinks invites={invites} change={change} />}
      {failure}
      {people.failure.value && <p class="error">{people.failure.value}</p>}
    </FormDialog>
  );
}
