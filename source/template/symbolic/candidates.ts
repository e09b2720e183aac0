import {type Datum, isEntries, isItems} from '../datum.js';
import {Float} from '../values.js';
import {absent} from './constants.js';
import type {ValueHint} from './hints.js';
import type {Leaf} from './term.js';

/** Text that no playbook looks for. */
const filler = '~';
/** The most characters or items that a candidate is given. */
export const longest = 200;
const huge = 1_000_000_000_000;
/** Up to this many words, every set of them is tried. */
const fewWords = 4;

const valuesOf = <Kind extends ValueHint['kind']>(hints: readonly ValueHint[], kind: Kind) =>
	hints
		.filter((hint): hint is ValueHint & {kind: Kind} => hint.kind === kind)
		.map(({value}) => value);

/** Sets of two or more words, the smallest first where all are tried. */
function combinations(words: readonly string[]): string[][] {
	if (words.length > fewWords) {
		return [[...words], ...words.map(left => words.filter(word => word !== left))];
	}

	return Array.from({length: 2 ** words.length}, (_, bits) =>
		words.filter((_, index) => Math.floor(bits / 2 ** index) % 2 === 1),
	)
		.filter(set => set.length > 1)
		.sort((a, b) => a.length - b.length);
}

const around = (numbers: readonly number[]) => [
	...new Set([...numbers, ...numbers.flatMap(each => [Math.floor(each) + 1, Math.ceil(each) - 1])]),
];

const padded = <Item>(items: readonly Item[], length: number): Array<Item | string> => [
	...items,
	...Array.from({length: Math.max(0, length - items.length)}, () => filler),
];

type Material = {
	readonly words: string[];
	readonly numbers: number[];
	readonly lengths: number[];
};

function* texts({words, numbers, lengths}: Material, earlier?: Datum): Generator<string> {
	yield* words;
	yield* numbers.map(String);
	yield* ['', filler];
	const start = typeof earlier === 'string' && earlier !== '' ? [earlier] : [];
	const sets = [...combinations(words), ...start.flatMap(text => words.map(word => [text, word]))];
	for (const set of sets) {
		yield* [set.join('\n'), set.toReversed().join('\n')];
	}

	for (const word of words) {
		yield* [`${word} ${filler}`, `${filler} ${word}`];
	}

	for (const length of lengths) {
		for (const text of ['', ...start, ...words]) {
			yield text.padEnd(length, filler);
			yield padded(text === '' ? [] : text.split('\n'), length).join('\n');
		}
	}

	yield* ['true', 'false', '0', '1', String(huge)];
}

function* lists({words, numbers, lengths}: Material, earlier?: Datum): Generator<Datum> {
	const start = earlier !== undefined && isItems(earlier) ? earlier : [];
	const sets = [
		[],
		...[...words, ...numbers].map(item => [...start, item]),
		...combinations(words),
	];
	for (const length of lengths) {
		yield* [start, ...sets].map(set => padded(set, length));
	}

	yield* [[filler], ...sets, ...words.map(word => [word])];
}

function* dicts(keys: readonly string[], earlier?: Datum): Generator<Datum> {
	const start = earlier !== undefined && isEntries(earlier) ? [...earlier.keys()] : [];
	const singly = keys.flatMap(key => [[...start, key], [key]]);
	for (const set of [keys, ...singly, ...combinations(keys), [filler], []]) {
		yield new Map(set.map(key => [key, filler]));
	}
}

/**
 * Values worth trying for a leaf: those next to each constant that it is compared with, where a
 * condition changes its mind. `earlier` is a value that meets the earlier guesses.
 */
export function* candidatesFor(
	leaf: Leaf,
	hints: readonly ValueHint[],
	earlier?: Datum,
): Generator<Datum> {
	if (earlier !== undefined) {
		yield earlier;
	}

	yield* leaf.values ?? freeValues(leaf, hints, earlier);

	if (leaf.mayBeAbsent) {
		yield absent;
	}
}

function* freeValues(leaf: Leaf, hints: readonly ValueHint[], earlier?: Datum): Generator<Datum> {
	const keys = valuesOf(hints, 'key') as string[];
	const wholes = valuesOf(hints, 'whole');
	const material = {
		words: (valuesOf(hints, 'text') as string[]).filter(Boolean),
		numbers: around(valuesOf(hints, 'number') as number[]),
		lengths: around(valuesOf(hints, 'length') as number[]).filter(
			length => Number.isInteger(length) && length >= 0 && length <= longest,
		),
	};
	if (leaf.isText) {
		yield* wholes.filter(value => typeof value === 'string');
		yield* texts(material, earlier);
		return;
	}

	if (keys.length > 0) {
		yield* dicts([...new Set([...keys, ...material.words])], earlier);
	}

	yield* material.numbers.map(number => (Number.isInteger(number) ? number : new Float(number)));
	yield* [...material.words, true, false, ...wholes];
	yield* lists(material, earlier);
	yield* texts(material, earlier);
	yield* [0, 1, huge, -huge, null, new Map([[filler, filler]])];
}
