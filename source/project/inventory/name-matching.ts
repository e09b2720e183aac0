import {InputError} from '../../base/input-error.js';
import {withBudget} from '../../template/budget.js';
import {compilePattern, globSource} from '../../template/python/regex.js';
import {TemplateError} from '../../template/values.js';

/**
 * In a wildcard, a range that runs backwards, such as the `:-1` of `web[0:-1]`, is empty and not an
 * error.
 */
const withoutEmptyRanges = (wildcard: string) =>
	wildcard.replaceAll(/\[[^[\]]+]/g, members =>
		members.replaceAll(/([^[!])-([^\]])/g, (range, from: string, to: string) =>
			from > to ? '\0' : range,
		),
	);

/** The items whose names fit a wildcard, or from their start a `~` regular expression. */
export function namesMatching<Item>(
	pattern: string,
	items: readonly Item[],
	nameOf: (item: Item) => string,
): Item[] {
	try {
		const expression = compilePattern(
			pattern.startsWith('~') ? pattern.slice(1) : globSource(withoutEmptyRanges(pattern)),
			{anchor: 'start'},
		);
		return withBudget(() => items.filter(item => expression.search(nameOf(item))));
	} catch (error) {
		throw error instanceof TemplateError
			? new InputError(`Cannot match the host pattern ${pattern}. ${error.message}.`)
			: error;
	}
}
