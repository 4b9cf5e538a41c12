import { signal } from "@preact/signals";
import { CircleAlert, CloudOff, Eye, History, Info, X, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { alert } from "../state/alert";
import { offline } from "../state/connection";
import { leader, stopFollowing } from "../state/leading";
import { baseVersion, shownVersion, status } from "../state/project";
import { publishing } from "../state/publishing";
import { mayChange } from "../state/rights";
import { declare, graphicsLost, scene } from "../state/scene";
import { heldBack, showVersion } from "../state/versions";
import { text } from "../text";
import { IconButton } from "./buttons";

interface BannerProps {
  icon?: LucideIcon;
  message: string;
  role?: "status" | "alert";
  action?: { label: string; run: () => void } | null;
  dismiss?: () => void;
  children?: ComponentChildren;
}

export function Banner({ icon: Icon, message, role = "status", action, dismiss, children }: BannerProps) {
  return (
    <div class="banner" role={role}>
      {Icon && <Icon aria-hidden="true" />}
      <p>{message}</p>
      {children}
      {action && (
        <button type="button" class="button" onClick={action.run}>
          {action.label}
        </button>
      )}
      {dismiss && <IconButton icon={X} label={text.dismiss} onClick={dismiss} />}
    </div>
  );
}

export function Alerts() {
  const progress = publishing.value;
  return (
    <>
      {offline.value && <Banner icon={CloudOff} message={text.connection.offlineDetail} />}
      {graphicsLost.value && (
        <Banner
          icon={CircleAlert}
          message={text.stage.graphicsLost}
          action={{ label: text.stage.reload, run: () => location.reload() }}
        />
      )}
      {alert.value && (
        <Banner icon={CircleAlert} role="alert" message={alert.value} dismiss={() => (alert.value = undefined)} />
      )}
      {progress && (
        <Banner message={progress.step} action={{ label: text.cancel, run: progress.cancel }}>
          {progress.share === undefined ? (
            <progress key="unknown" aria-label={progress.step} />
          ) : (
            <progress key="known" aria-label={progress.step} value={progress.share} />
          )}
        </Banner>
      )}
    </>
  );
}

export function VersionBanner() {
  const [active, shown] = [status.value?.active, baseVersion.value];
  if (!active || !shown || [shown, shownVersion.value].includes(active) || leader.value) return null;
  return (
    <Banner
      icon={History}
      message={text.versions[heldBack.value ? "arrived" : "other"](active, shown)}
      action={{ label: text.versions.show(active), run: () => showVersion(active) }}
    />
  );
}

export function FollowingBanner() {
  if (!leader.value) return null;
  const { id, name } = leader.value;
  const isHere = status.value?.present.some((person) => person.id === id);
  return (
    <Banner
      icon={Eye}
      message={text.presence[isHere ? "following" : "left"](name)}
      action={{ label: text.presence.stop, run: stopFollowing }}
    />
  );
}

const MOST_NOTICES = 2;
const dismissed = signal<string[]>([]);

/** The next ones take the place of those that are dismissed. */
export function Notices() {
  const notices = (scene.value?.notices ?? []).filter(({ message }) => !dismissed.value.includes(message));
  return (
    <>
      {notices.slice(0, MOST_NOTICES).map(({ message, file, suggested_units: units }, index) => (
        <Banner
          key={index}
          icon={Info}
          message={message}
          action={
            units && mayChange.value
              ? {
                  label: text.model.declare(text.model.unitNames[units]),
                  run: () => declare({ units, file: file ?? undefined }),
                }
              : null
          }
          dismiss={() => (dismissed.value = [...dismissed.value, message])}
        />
      ))}
    </>
  );
}
