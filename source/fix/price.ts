import {serviceName} from '../explain/services.js';
import {count, formatClock} from '../explain/words.js';
import type {Timeline} from '../timeline/timeline.js';

const secondsOf = ({steps}: Timeline) => steps.at(-1)?.end ?? 0;

const rolloutBatches = ({source, pairs}: Timeline) =>
	source.batches.filter(({play}) => pairs.isRollout(play.play)).length;

function describeTime(before: Timeline, after: Timeline): string {
	const [old, changed] = [formatClock(secondsOf(before)), formatClock(secondsOf(after))];
	const [oldBatches, batches] = [rolloutBatches(before), rolloutBatches(after)];
	const inBatches =
		batches > oldBatches
			? `, in ${count(batches, 'batch', 'batches')} in place of ${oldBatches}`
			: '';
	return old === changed
		? `With no fault, the run still takes ${old} on the simulated clock.`
		: `With no fault, the run takes ${changed} in place of ${old} on the simulated clock` +
				`${inBatches}.`;
}

const mostServicesTold = 3;

function describeCapacity(before: Timeline, after: Timeline): string[] {
	const changes = before.services.flatMap(service => {
		const same = after.services.find(({name}) => name === service.name);
		const [old, changed] = [before.lowestOf(service).least, same && after.lowestOf(same).least];
		const share = `${changed} of its ${count(service.hosts.length, 'host')}`;
		return changed === undefined || changed === old
			? []
			: [`At its lowest, ${serviceName(service)} has ${share} serving, in place of ${old}.`];
	});
	return changes.length > 0
		? changes.slice(0, mostServicesTold)
		: ['As many hosts serve as before.'];
}

/** What a change does to the time and the capacity of the run with no fault, as sentences. */
export const describePrice = (before: Timeline, after: Timeline): string[] => [
	describeTime(before, after),
	...describeCapacity(before, after),
];
