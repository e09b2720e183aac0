import type {Recap, Status} from '../../engine/index.js';
import type {LoggedResult} from './logged-run.js';

const resultLine = /^(ok|changed|skipping|failed|fatal): \[([^\]\s]+)(?: -> ([^\]]*))?]/;
const recapLine = /^(\S+) +: +((?:[a-z]+=\d+\s*){4,})/;
const includeLine = /^included: (.+?) for (\S+(?:, \S+)*)(?: => \(item=(.*))?$/;
const longestLabel = 200;

const statuses: Readonly<Record<string, Status>> = {
	ok: 'ok',
	changed: 'changed',
	skipping: 'skipped',
	failed: 'failed',
	fatal: 'failed',
};

export type ResultLine = {
	readonly host: string;
	readonly result: LoggedResult;
	/** Where what follows `=>` starts, or the line's length. */
	readonly payloadStart: number;
};

/** The arrow can read `lb1(192.0.2.11)`, or hold a template that was never rendered. */
export function delegatesIn(arrow: string | undefined): string[] | undefined {
	return arrow && !arrow.includes('{') ? [arrow.replace(/\(.*/, '')] : undefined;
}

/** An item's label ends at the last bracket before the payload. With a line break it has none. */
function splitItem(line: string, start: number): {label: string; end: number} {
	const payload = /\) {1,2}=> (?:{["}]|{?$|changed=)/g;
	payload.lastIndex = start;
	const text = line.trimEnd().replace(/ =>$/, ' => ');
	const close = payload.exec(text)?.index ?? text.length - (text.endsWith(')') ? 1 : 0);
	return {label: line.slice(start, Math.min(close, start + longestLabel)), end: close};
}

export function parseResultLine(line: string): ResultLine | undefined {
	const match = resultLine.exec(line);
	if (!match) {
		return undefined;
	}

	const {length} = match[0];
	const status = line.startsWith(': UNREACHABLE!', length) ? 'unreachable' : statuses[match[1]!]!;
	const opener = [' => (item=', ' (item='].find(text => line.startsWith(text, length));
	const item = opener === undefined ? undefined : splitItem(line, length + opener.length);
	const arrow = line.indexOf('=>', item?.end ?? length);
	return {
		host: match[2]!,
		result: {
			status,
			delegates: delegatesIn(match[3]),
			items: item && [{label: item.label, status}],
		},
		payloadStart: arrow === -1 ? line.length : arrow + 2,
	};
}

export function parseIncludeLine(
	line: string,
): {hosts: string[]; result: LoggedResult} | undefined {
	const [, name, hosts, item] = includeLine.exec(line.trimEnd()) ?? [];
	if (name === undefined) {
		return undefined;
	}

	const label = item?.replace(/\)$/, '').slice(0, longestLabel);
	const items = label === undefined ? undefined : [{label, status: 'ok' as const}];
	return {hosts: hosts!.split(', '), result: {status: 'ok', items, included: {name, count: 1}}};
}

/** A row of the recap, from its counters by name. */
export const recapFrom = (count: (name: keyof Recap) => unknown): Recap => ({
	ok: Number(count('ok') ?? 0),
	changed: Number(count('changed') ?? 0),
	unreachable: Number(count('unreachable') ?? 0),
	failed: Number(count('failed') ?? 0),
	skipped: Number(count('skipped') ?? 0),
	rescued: Number(count('rescued') ?? 0),
	ignored: Number(count('ignored') ?? 0),
});

export function parseRecapLine(
	line: string,
): {host: string; recap: Recap; isShort: boolean} | undefined {
	const [, host, text] = recapLine.exec(line.trimStart()) ?? [];
	if (host === undefined) {
		return undefined;
	}

	const counters = new Map(
		text!
			.trim()
			.split(/\s+/)
			.map(counter => counter.split('=') as [string, string]),
	);
	return {host, recap: recapFrom(name => counters.get(name)), isShort: !counters.has('rescued')};
}
