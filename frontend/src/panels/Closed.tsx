import { hasAccount } from "../api/page";
import { access } from "../state/connection";
import { text } from "../text";
import { Explanation } from "./Explanation";
import { KeptText } from "./KeptText";
import { Logo } from "./TopBar";

/** The whole page, for someone who may no longer see what was on it. */
export function Closed() {
  const words = text.connection;
  const signedOut = access.value === "signed-out";
  return (
    <main class="closed">
      <h1>
        <Logo /> {text.product}
      </h1>
      <Explanation
        title={signedOut ? words.signedOut : words.gone}
        detail={signedOut ? words.signedOutDetail[hasAccount ? "account" : "link"] : words.goneDetail}
      >
        {!signedOut && <a href="/">{text.projects.all}</a>}
        {signedOut && hasAccount && <a href={location.href}>{words.signIn}</a>}
      </Explanation>
      <KeptText />
    </main>
  );
}
