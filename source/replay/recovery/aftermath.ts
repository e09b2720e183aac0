import type {Answer} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import type {LeftOpen, Setup} from '../../setup/setup.js';
import type {HostFailure} from '../../timeline/event-index.js';
import {leftOpenAt} from '../../timeline/starting-state.js';
import type {Timeline} from '../../timeline/timeline.js';

/** How a run left the fleet, in terms of the project that a second run would use. */
export type Aftermath = {
	/** A timeline of that project. */
	readonly playbook: Timeline;
	readonly leftOpen: readonly LeftOpen[];
	/** The hosts that did not get the whole rollout, and those of them that are out of service. */
	readonly unfinished: readonly Host[];
	readonly out: ReadonlySet<Host>;
	/** The machines that could not be reached, delegates included. */
	readonly down: readonly Host[];
	/** The failure that ended each failed host's run. */
	readonly failures: readonly HostFailure[];
};

/** Nothing if there is no playbook to run again. */
export function aftermathOf(timeline: Timeline): Aftermath | undefined {
	const {log} = timeline.source;
	const playbook = log?.isAlone ? log.simulated : timeline;
	if (!playbook || log?.isUnrelated) {
		return undefined;
	}

	const end = timeline.at(Infinity);
	const shown = new Map(timeline.project.inventory.known.map(host => [host.name, host]));
	const isFinished = (host?: Host) =>
		host !== undefined && end.stateOf(host) === 'in-service' && end.progressOf(host) === 'complete';
	const unfinished = playbook.fleet.filter(({name}) => !isFinished(shown.get(name)));
	const isOut = (host?: Host) => host !== undefined && !end.isServing(host);
	const down = [...shown.values()].filter(host => end.isDown(host));
	return {
		playbook,
		leftOpen: leftOpenAt(end),
		unfinished,
		out: new Set(unfinished.filter(({name}) => isOut(shown.get(name)))),
		down: down.map(({name}) => playbook.project.inventory.host(name)),
		failures: [...timeline.events.hostFailures]
			.filter(([host]) => end.stateOf(host) === 'failed')
			.flatMap(([, failures]) => failures.at(-1) ?? []),
	};
}

/** That a task failed, or changed nothing, says nothing of what it will do next time. */
const isOfOneRun = (answer: Answer) =>
	answer.kind === 'result' &&
	(answer.fields.failed === true || Object.keys(answer.fields).join(',') === 'changed');

/** The same run once more, with nothing going wrong this time, from a fleet in the given state. */
export const secondRun = (setup: Setup, leftOpen: readonly LeftOpen[]): Setup => ({
	...setup,
	// To start at a later task again would skip the drain.
	options: {...setup.options, startAtTask: undefined},
	faults: [],
	answers: setup.answers.filter(answer => !isOfOneRun(answer)),
	drained: undefined,
	leftOpen,
});
