import { typedSearch } from "../state/searching";
import { text } from "../text";

export function SearchBox({ autofocus }: { autofocus?: boolean }) {
  return (
    <input
      type="search"
      class="search-box"
      autofocus={autofocus}
      aria-label={text.search.label}
      placeholder={text.search.placeholder}
      value={typedSearch.value}
      onInput={(event) => (typedSearch.value = event.currentTarget.value)}
    />
  );
}
