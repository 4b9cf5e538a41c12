import { agentLayerShown } from "../../state/layers";
import { threadWords } from "../../text/threads";

export function AgentLayerSwitch() {
  return (
    <label class="check layer-switch">
      <input
        type="checkbox"
        checked={agentLayerShown.value}
        onChange={() => (agentLayerShown.value = !agentLayerShown.value)}
      />
      {threadWords.showAgentMarks}
    </label>
  );
}
