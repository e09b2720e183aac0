import {usageError} from '../../setup/fault-flags.js';
import type {ShotRange} from '../../screencast/cut-to-range.js';
import type {RecordOptions} from '../../screencast/record.js';
import type {Instant} from '../../screencast/shot-timing.js';
import {keyRows, titleRows, units} from '../../screencast/storyboard.js';
import type {Keys, Press} from '../../screencast/scripts/keys.js';
import type {Key} from '../../session/binding.js';
import {smallest} from '../../ui/display.js';
import {keyNames} from '../../ui/input/key-names.js';
import {chooseTheme} from '../../ui/theme.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {readChoice} from '../arguments/read-setup.js';
import {printable} from '../../base/printable.js';

const sizes = {
	full: {usual: '90x28', least: smallest},
	compact: {usual: '60x24', least: {width: 50, height: 16}},
};
const largest = {width: 300, height: 100};

/** More would take gigabytes to draw. */
const mostCellsAtScale = 50_000;

function readNumber(
	args: Arguments,
	flag: string,
	least: number,
	most: number,
): number | undefined {
	const text = args.last(flag);
	if (
		text !== undefined &&
		!(/^\d*\.?\d+$/.test(text) && Number(text) >= least && Number(text) <= most)
	) {
		throw usageError(`--${flag} takes a number from ${least} to ${most}, not "${text}".`);
	}

	return text === undefined ? undefined : Number(text);
}

function readSize(args: Arguments, layout: keyof typeof sizes): {columns: number; rows: number} {
	const {usual, least} = sizes[layout];
	const text = args.last('size') ?? usual;
	const leastRows =
		least.height + (args.has('keys') ? keyRows : 0) + (args.last('title') ? titleRows : 0);
	const [columns = 0, rows = 0] = /^(\d+)[x×](\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
	if (
		columns < least.width ||
		rows < leastRows ||
		columns > largest.width ||
		rows > largest.height
	) {
		const hint = 'It counts characters. For fewer, add --compact; for more pixels, use --scale.';
		throw usageError(
			`--size takes COLUMNSxROWS from ${least.width}x${leastRows} to ${largest.width}x${largest.height}, not "${text}".`,
			hint,
		);
	}

	return {columns, rows};
}

function readInstant(text?: string): Instant | undefined {
	if (text === undefined || text === 'end') {
		return text && {kind: 'end'};
	}

	if (text === 'start' || /^\d*\.?\d+s$/.test(text)) {
		return {
			kind: 'time',
			milliseconds: text === 'start' ? 0 : Math.round(Number.parseFloat(text) * 1000),
		};
	}

	const kind = units.find(unit => new RegExp(`^${unit}[: =]?\\d+$`).test(text));
	if (!kind) {
		throw usageError(
			`--at takes start, end, beat:N, batch:N, step:N or a time such as 12.5s, not "${text}".`,
		);
	}

	return {kind, number: Number(/\d+/.exec(text)![0])};
}

/** Nothing here comes from the environment or the terminal. */
export function readDirection(args: Arguments): RecordOptions {
	const layout = args.has('compact') ? 'compact' : 'full';
	const size = readSize(args, layout);
	const scale = readNumber(args, 'scale', 0.5, 4) ?? 1;
	if (size.columns * size.rows * scale ** 2 > mostCellsAtScale) {
		throw usageError(
			`${size.columns}x${size.rows} at scale ${scale} is too large a picture.`,
			'Lower --size or --scale.',
		);
	}

	const hold = readNumber(args, 'hold', 0, 600);
	return {
		display: {
			...size,
			hasControls: false,
			layout,
			theme: chooseTheme({
				theme: readChoice(args, 'theme', ['dark', 'light']),
				ascii: args.has('ascii'),
			}),
		},
		scale,
		speed: readNumber(args, 'speed', 0.1, 1000) ?? 1,
		hold: hold && hold * 1000,
		title: printable(args.last('title') ?? '').trim() || undefined,
		loops: !args.has('once'),
		at: readInstant(args.last('at')),
	};
}

export function readRange(args: Arguments): ShotRange | undefined {
	const given = ['beats', 'batches', 'keys'].filter(flag => args.has(flag));
	const [flag] = given;
	if (given.length > 1) {
		throw usageError(`--${flag} cannot go with --${given[1]}.`);
	}

	if (!flag || flag === 'keys') {
		return undefined;
	}

	const text = args.last(flag)!;
	const [, first, dash, last] = /^(\d*)(-|\.\.)?(\d*)$/.exec(text) ?? [];
	const from = first ? Number(first) : 1;
	const to = dash ? (last ? Number(last) : undefined) : from;
	if (!/\d/.test(text) || first === undefined || from < 1 || (to ?? from) < from) {
		throw usageError(
			`--${flag} takes a range such as 2-4, 3- or 2, counted from 1, not "${text}".`,
		);
	}

	return {unit: flag === 'beats' ? 'beat' : 'batch', from, to};
}

const otherNames = new Map([
	['escape', 'Esc'],
	['return', 'Enter'],
	['pgdn', 'PageDown'],
	['pgup', 'PageUp'],
]);

/** A key by its name, or else characters to type. */
function keysOf(word: string): Key[] {
	if (keyNames.has(word) || /^Ctrl\+[A-Z]$/.test(word)) {
		return [word];
	}

	const meant =
		otherNames.get(word.toLowerCase()) ??
		[...keyNames].find(name => name.toLowerCase() === word.toLowerCase());
	if (meant) {
		throw usageError(
			`--keys has no key "${word}".`,
			`Did you mean ${meant}? To type those letters, put spaces between them.`,
		);
	}

	return [...word];
}

/** A wait such as `2s` goes with the key before it. One that comes first is the opening's. */
export function readKeys(text: string): Keys {
	const presses: Press[] = [];
	let openingWait: number | undefined;
	for (const word of text.match(/\S+/g) ?? []) {
		const wait = /^\d{1,3}(\.\d+)?s$/.test(word) ? Number.parseFloat(word) * 1000 : undefined;
		if (wait === undefined) {
			presses.push(...keysOf(word).map(key => ({key})));
		} else if (presses.length === 0) {
			openingWait = wait;
		} else {
			presses.push({...presses.pop()!, wait});
		}
	}

	return {openingWait, presses};
}
