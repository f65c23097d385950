// The accidents like this one come after the page, since the first search has to index them all.
import { find, showFragment } from "./dom.js";

const place = find("#similar");
showFragment(place, `/api/similar?${new URLSearchParams({ accident: place.dataset.accident, top: 5, format: "html" })}`);
