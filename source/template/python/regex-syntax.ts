import {fail} from '../datum.js';

export type Translation = {
	readonly source: string;
	/** An upper bound on the steps that a search through text of that length can take. */
	readonly cost: (length: number) => number;
};

export type Modes = {
	readonly multiline: boolean;
	readonly dotAll: boolean;
	readonly verbose: boolean;
	readonly ascii: boolean;
	readonly ignoreCase?: boolean;
};

const word = String.raw`\p{L}\p{N}_`;
const boundary = `(?:(?<=[${word}])(?![${word}])|(?<![${word}])(?=[${word}]))`;
const wordEscapes = new Map([
	['w', `[${word}]`],
	['W', `[^${word}]`],
	['b', boundary],
	['B', `(?!${boundary})`],
]);
const anchors = new Map([
	['A', '(?<![^])'],
	['Z', '(?![^])'],
	['z', '(?![^])'],
]);

const literal = (character: string) => `\\u{${character.codePointAt(0)!.toString(16)}}`;

function translateEscape(escape: string, isInSet: boolean, {ascii}: Modes): string {
	const letter = escape.slice(1);
	if (/^(?:0[0-7]*|[0-7]{3})$/.test(letter)) {
		return literal(String.fromCodePoint(Number.parseInt(letter, 8)));
	}

	if (!/^[a-z\d]/i.test(letter)) {
		return letter === '' ? fail('Bad escape at the end of a pattern') : literal(letter);
	}

	if (isInSet) {
		return letter === 'w' && !ascii ? word : escape;
	}

	return anchors.get(letter) ?? (ascii ? undefined : wordEscapes.get(letter)) ?? escape;
}

const escapes = /\\(?:0[0-7]{0,2}|[0-7]{3}|[^]?)/u.source;
const setPieces = new RegExp(`${escapes}|[\\][]`, 'gu');
const pieces = new RegExp(
	[
		escapes,
		// A set, a comment, a reference to a named group, the start of a group, and a quantifier.
		String.raw`\[\^?\]?(?:[^\]\\]|\\[^])*\]`,
		String.raw`\(\?#[^)]*\)`,
		String.raw`\(\?P=\w+\)`,
		String.raw`\((?:\?(?:P<\w+>|[ims]+:|[:=!>]|<[=!]))?`,
		String.raw`(?:[*+?]|\{(?:\d+,?\d*|,\d*)\})[?+]?`,
		'[^]',
	].join('|'),
	'gu',
);

function translateSet(set: string, modes: Modes): string {
	const inside = set
		.slice(1, -1)
		.replaceAll(setPieces, piece =>
			piece.startsWith('\\') ? translateEscape(piece, true, modes) : literal(piece),
		);
	return `[${inside}]`;
}

function translatePiece(piece: string, modes: Modes): string {
	const single = new Map([
		['.', modes.dotAll ? '[^]' : String.raw`[^\n]`],
		['^', modes.multiline ? String.raw`(?<![^\n])` : '^'],
		// Python's `$` also matches before a last newline.
		['$', modes.multiline ? String.raw`(?![^\n])` : String.raw`(?=\n?$)`],
		['(?>', '(?:'],
	]).get(piece);
	if (single ?? ['{', '}', ']'].includes(piece)) {
		return single ?? literal(piece);
	}

	if (piece.startsWith('\\')) {
		return translateEscape(piece, false, modes);
	}

	if (piece.startsWith('[') && piece.length > 1) {
		return translateSet(piece, modes);
	}

	return piece
		.replace(/^\(\?#.*/s, '')
		.replace(/^\(\?P=(\w+)\)/, String.raw`\k<$1>`)
		.replace('(?P<', '(?<')
		.replace('{,', '{0,')
		.replace(/(?<=.)\+$/, '');
}

function withoutLayout(parts: readonly string[]): string[] {
	let isComment = false;
	return parts.filter(part => {
		isComment = part === '#' || (isComment && part !== '\n');
		return !isComment && part.trim() !== '';
	});
}

function costOf(parts: readonly string[]): Translation['cost'] {
	const repeats = parts.filter(part => /^(?:[*+]|{.)/.test(part)).length;
	const choices = parts.filter(part => part === '|' || part.startsWith('?')).length;
	const repeatsGroup = parts.some(
		(part, index) => part === ')' && /^[*+{]/.test(parts[index + 1] ?? ''),
	);
	// A repeated group may split the text at any of its places, in any of its ways.
	return length =>
		repeatsGroup && repeats + choices > 1
			? (repeats + choices + 1) ** length
			: (length + 1) ** (repeats + 1) * 2 ** choices;
}

/** JavaScript has no `(?i:...)`, so inside one each letter is given both its cases. */
function inBothCases(piece: string): string {
	const isSet = /^\[[^\\]+]$/.test(piece);
	const letters = isSet ? piece.replaceAll(/^\[\^?|]$/g, '') : piece;
	const lower = letters.toLowerCase().replace(/-$/, String.raw`\-`);
	const both = lower + letters.toUpperCase().replace(/^-/, '');
	return isSet || /^\p{L}$/u.test(piece) ? `[${piece.startsWith('[^') ? '^' : ''}${both}]` : piece;
}

/** A Python pattern in JavaScript's syntax, for the `u` flag. */
export function translatePattern(pattern: string, modes: Modes): Translation {
	const written = pattern.match(pieces) ?? [];
	const parts = modes.verbose ? withoutLayout(written) : written;
	const groups: Modes[] = [];
	const source = parts
		.map(part => {
			const outer = groups.at(-1) ?? modes;
			const flags = /^\(\?([ims]+):/.exec(part)?.[1] ?? '';
			if (part === ')') {
				groups.pop();
			} else if (part.startsWith('(') && !part.endsWith(')')) {
				const isOn = (flag: string, before = false) => before || flags.includes(flag);
				groups.push({
					...outer,
					ignoreCase: isOn('i', outer.ignoreCase),
					multiline: isOn('m', outer.multiline),
					dotAll: isOn('s', outer.dotAll),
				});
			}

			return flags ? '(?:' : translatePiece(outer.ignoreCase ? inBothCases(part) : part, outer);
		})
		.join('');
	return {source, cost: costOf(parts)};
}
