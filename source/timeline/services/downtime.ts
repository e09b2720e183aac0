import {cached} from '../../base/cached.js';
import type {TimeSpan} from '../../engine/index.js';
import type {Host} from '../../project/project.js';

/** One restart of a host: the pair keys of what restarts, and the host's word just before it. */
export type Restart = TimeSpan & {
	readonly host: Host;
	readonly pairs: readonly string[];
	readonly before: number;
};

/**
 * For this span, the count of serving hosts differs by `change` from what it was when the step
 * began. What the step changes for good is counted only from its end.
 */
export type Swing = TimeSpan & {
	readonly host: Host;
	readonly change: 1 | -1;
	readonly lasts: boolean;
};

/** Whether a host served before its restart, and whether it does once the step is over. */
type Standing = {readonly wasServing: boolean; readonly isServing: boolean};

function swingsOfHost(
	restarts: Restart[],
	{wasServing, isServing}: Standing,
	stepEnd: number,
): Swing[] {
	const {host} = restarts[0]!;
	const spans: TimeSpan[] = [];
	// Several hosts may restart one delegate at the same time.
	for (const {start, end} of restarts.toSorted((a, b) => a.start - b.start)) {
		const last = spans.at(-1);
		if (last && start <= last.end) {
			spans[spans.length - 1] = {start: last.start, end: Math.max(last.end, end)};
		} else {
			spans.push({start, end});
		}
	}

	if (wasServing === isServing) {
		return isServing
			? spans.map(({start, end}) => ({start, end, host, change: -1, lasts: false}))
			: [];
	}

	return isServing
		? [{start: spans[0]!.end, end: stepEnd, host, change: 1, lasts: true}]
		: [{start: spans[0]!.start, end: stepEnd, host, change: -1, lasts: true}];
}

/** What a step's restarts do to the count of one service. */
export function swingsOf(
	restarts: readonly Restart[],
	standingOf: (first: Restart) => Standing,
	stepEnd: number,
): Swing[] {
	const byHost = new Map<Host, Restart[]>();
	for (const restart of restarts) {
		cached(byHost, restart.host, (): Restart[] => []).push(restart);
	}

	return [...byHost.values()].flatMap(own => swingsOfHost(own, standingOf(own[0]!), stepEnd));
}

/** The instant within a span at which the changes add up to the least, and their sum then. */
export function deepestDip(
	changes: ReadonlyArray<TimeSpan & {readonly change: number}>,
	{start, end}: TimeSpan,
): {time: number; change: number} {
	const changeAt = new Map([[start, 0]]);
	const add = (time: number, change: number) => {
		const clipped = Math.max(time, start);
		changeAt.set(clipped, (changeAt.get(clipped) ?? 0) + change);
	};

	for (const span of changes) {
		add(span.start, span.change);
		add(span.end, -span.change);
	}

	let deepest = {time: start, change: Infinity};
	let change = 0;
	for (const time of [...changeAt.keys()].filter(time => time < end).sort((a, b) => a - b)) {
		change += changeAt.get(time)!;
		deepest = change < deepest.change ? {time, change} : deepest;
	}

	return deepest;
}

/** Whether the swing's host is down for its restart at that time. */
export const isDownAt = ({start, end, change}: Swing, time: number): boolean =>
	change < 0 ? start <= time && time < end : time < start;
