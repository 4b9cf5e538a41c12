import { beaconSpots } from "../state/places";

export function Beacons() {
  return (
    <div class="beacons">
      {beaconSpots.value.map(({ beacon: { id, caption, name, choose }, x, y }) => {
        const style = { left: `${x}px`, top: `${y}px` };
        return caption ? (
          <button key={id} type="button" class="badge" style={style} tabIndex={-1} title={name} onClick={choose}>
            {caption}
          </button>
        ) : (
          <span key={id} class="beacon" style={style} />
        );
      })}
    </div>
  );
}
