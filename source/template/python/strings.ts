import {allowItems, joinText, spend} from '../budget.js';
import {fail} from '../datum.js';
import {pad} from './format-spec.js';
import {characters} from './types.js';

export const capitalize = (text: string): string =>
	text.replace(
		/^(.)(.*)$/su,
		(_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
	);
export const isLower = (text: string): boolean =>
	text === text.toLowerCase() && text !== text.toUpperCase();
export const isUpper = (text: string): boolean =>
	text === text.toUpperCase() && text !== text.toLowerCase();

/** When the width is odd, Python puts the spare padding on the left. */
export function center(text: string, width: number, fill = ' '): string {
	const room = width - characters(text).length;
	return room > 0 && room % 2 === 1 && width % 2 === 1
		? fill + pad(text, width - 1, '^', fill)
		: pad(text, width, '^', fill);
}

export function strip(
	text: string,
	unwanted: string | null,
	sides: 'left' | 'right' | 'both',
): string {
	const isUnwanted = (index: number) =>
		unwanted === null ? /\s/.test(text[index]!) : unwanted.includes(text[index]!);
	let start = 0;
	let end = text.length;
	if (sides !== 'right') {
		while (start < end && isUnwanted(start)) {
			start++;
		}
	}

	if (sides !== 'left') {
		while (end > start && isUnwanted(end - 1)) {
			end--;
		}
	}

	return text.slice(start, end);
}

export function split(
	text: string,
	separator: string | null,
	limit = -1,
	from: 'left' | 'right' = 'left',
): string[] {
	if (separator === '') {
		fail('Empty separator');
	}

	const pieces = separator === null ? text.split(/\s+/).filter(Boolean) : text.split(separator);
	allowItems(pieces.length);
	if (limit < 0 || pieces.length <= limit) {
		return pieces;
	}

	const kept = from === 'left' ? pieces.splice(0, limit) : pieces.splice(pieces.length - limit);
	const starts = separator === null ? [...text.matchAll(/\S+/g)].map(match => match.index) : [];
	return from === 'left'
		? [...kept, separator === null ? text.slice(starts[limit]) : pieces.join(separator)]
		: [
				separator === null
					? text.slice(0, starts[pieces.length]).trimEnd()
					: pieces.join(separator),
				...kept,
			];
}

export function splitLines(text: string, keepsEnds = false): string[] {
	const lines = text.split(
		keepsEnds ? /(?<=[\n\v\f\u0085\u2028\u2029]|\r(?!\n))/ : /\r\n|[\n\r\v\f\u0085\u2028\u2029]/,
	);
	allowItems(lines.length);
	return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function replace(text: string, old: string, replacement: string, count = -1): string {
	const pieces = old === '' ? ['', ...text, ''] : text.split(old);
	const rest = count < 0 ? [] : pieces.splice(count + 1);
	spend(pieces.length / 4);
	return [joinText(pieces, replacement), ...rest].join(old);
}
