/**
The largest measure among the items, or 0. `Math.max(...items)` would overflow the stack on a
large fleet.
*/
export function largest<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
	let most = 0;
	for (const item of items) {
		most = Math.max(most, measure(item));
	}

	return most;
}
