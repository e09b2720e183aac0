import type {Host} from '../project/project.js';
import {hostStates, type HostState} from '../timeline/host-states.js';
import type {Timeline} from '../timeline/timeline.js';
import {count, formatClock, formatNumber} from './words.js';

export type ComparisonRow = {
	readonly label: string;
	readonly before: string;
	readonly after: string;
	readonly differs: boolean;
};

export type Comparison = {
	readonly rows: readonly ComparisonRow[];
	/** The hosts of the later run that end in another state. */
	readonly changed: ReadonlyArray<{
		readonly host: Host;
		readonly before: HostState;
		readonly after: HostState;
	}>;
};

const stopNames = {
	fatal: 'any_errors_fatal',
	budget: 'max_fail_percentage',
	'batch-tally': 'losing a whole batch',
	signal: 'a signal',
	logged: 'the end of the log',
	error: 'an error',
	'playbook-failed': 'a failed playbook',
};

function figuresOf(timeline: Timeline): Array<[label: string, value: string]> {
	const end = timeline.at(Infinity);
	const {exitCode, stop, isExitCodeUnknown} = timeline.ending!;
	const rollouts = timeline.source.plays.filter(run => timeline.pairs.isRollout(run.play));
	const started = timeline.source.batches.filter(batch => rollouts.includes(batch.play)).length;
	const {fleet} = timeline.stateLog.services;
	const ofFleet = (hosts: number) =>
		`${formatNumber(hosts)} of ${formatNumber(timeline.fleet.length)}`;
	return [
		['exit code', isExitCodeUnknown ? 'not known' : String(exitCode)],
		[
			'stopped by',
			stop ? (stop.rule === 'fatal' ? stop.keyword : stopNames[stop.rule]) : 'nothing',
		],
		[
			'batches run',
			`${formatNumber(started)} of ${formatNumber(rollouts.flatMap(run => run.batches).length)}`,
		],
		['time', formatClock(end.seconds)],
		['serving at worst', ofFleet(timeline.lowestOf(fleet).least)],
		['serving at the end', ofFleet(end.levelOf(fleet).serving)],
		...hostStates.map((state): [string, string] => [state, formatNumber(end.counts[state])]),
		[
			'guards off',
			end
				.guardsOff()
				.map(({name, hosts}) =>
					hosts.length > 0 ? `${name} on ${count(hosts.length, 'host')}` : name,
				)
				.join(', ') || 'none',
		],
	];
}

/**
 * Two runs side by side, as they end. Hosts are matched by name, since the project may have been
 * read again.
 */
export function compareRuns(before: Timeline, after: Timeline): Comparison {
	const earlier = figuresOf(before);
	const rows = figuresOf(after).map(([label, value], index) => ({
		label,
		before: earlier[index]![1],
		after: value,
		differs: earlier[index]![1] !== value,
	}));
	const [oldEnd, newEnd] = [before.at(Infinity), after.at(Infinity)];
	const states = new Map(before.fleet.map(host => [host.name, oldEnd.stateOf(host)]));
	const changed = after.fleet.map(host => ({
		host,
		before: states.get(host.name) ?? 'pending',
		after: newEnd.stateOf(host),
	}));
	return {rows, changed: changed.filter(({before, after}) => before !== after)};
}
