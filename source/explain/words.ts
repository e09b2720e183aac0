import {formatPosition, type Position} from '../base/position.js';
import {printable} from '../base/printable.js';
import type {Batch} from '../engine/index.js';

type Named = {readonly name: string};

export const formatNumber = (number: number): string =>
	String(number).replaceAll(/\B(?=(\d{3})+$)/g, ',');

export const count = (number: number, one: string, many = `${one}s`): string =>
	`${formatNumber(number)} ${number === 1 ? one : many}`;

export const joinWords = (words: readonly string[], last = 'and'): string =>
	words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${last} ${words.at(-1)}`;

const longestList = 60;

/** Up to `most` host names, or fewer where they are long, and then how many more there are. */
export function listHosts(hosts: readonly Named[], most = 4): string {
	const first = hosts.slice(0, most).map(({name}) => printable(name));
	const fitting = Math.max(
		1,
		Math.min(most, Math.floor(longestList / Math.max(1, ...first.map(({length}) => length)))),
	);
	return hosts.length <= Math.max(fitting, Math.min(most, 2))
		? joinWords(first)
		: listWithRest(first.slice(0, fitting - 1 || 1), hosts.length);
}

const listWithRest = (shown: readonly string[], total: number) =>
	joinWords([...shown, `${formatNumber(total - shown.length)} more`]);

/** Up to `most` words, of which the last may be a count of the rest. */
export const listSome = (words: readonly string[], most: number): string =>
	words.length > most ? listWithRest(words.slice(0, most - 1), words.length) : joinWords(words);

/** Up to three quoted names. */
export const listNames = (names: readonly string[]): string =>
	listSome(
		names.map(name => quote(name)),
		3,
	);

/**
 * A list of hosts, followed by the form of a verb that agrees with it: "web1 is", "web1 and web2
 * are".
 */
export const hostsDo = (hosts: readonly Named[], one: string, many: string): string =>
	`${listHosts(hosts)} ${hosts.length === 1 ? one : many}`;

/** Such as "batch 2 of 3", where its play has more than one. */
export const describeBatch = ({number, play: {batches}}: Batch): string | undefined =>
	batches.length > 1
		? `batch ${formatNumber(number + 1)} of ${formatNumber(batches.length)}`
		: undefined;

export function formatClock(seconds: number): string {
	const whole = Math.round(seconds);
	const pad = (part: number) => String(part).padStart(2, '0');
	const minutes = Math.floor(whole / 60);
	return minutes < 60
		? `${minutes}:${pad(whole % 60)}`
		: `${Math.floor(minutes / 60)}:${pad(minutes % 60)}:${pad(whole % 60)}`;
}

export const shorten = (text: string, most = 120): string =>
	text.length > most ? `${text.slice(0, most - 3)}...` : text;

/**
 * Makes a clause the start of a sentence. Only an opening "the", "it", "its" or "a" gets a capital,
 * since names and keywords keep their case, and a host may even be called "a".
 */
export const capitalise = (text: string): string =>
	text.replace(
		/^(?:the|its?|a(?! and | could | failed (?:"|the ))) /,
		word => word[0]!.toUpperCase() + word.slice(1),
	);

export const quote = (name: string): string => `"${name}"`;

export const withPlace = (word: string, at?: Position): string =>
	at ? `${word} (${formatPosition(at)})` : word;

export const joinSentences = (sentences: ReadonlyArray<string | undefined | false>): string =>
	sentences.filter(Boolean).join(' ');
