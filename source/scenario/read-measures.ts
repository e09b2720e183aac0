import {isDeepStrictEqual} from '../base/platform.js';
import type {Moment} from '../timeline/moment.js';
import {count, formatNumber, joinWords} from '../explain/words.js';
import {checkHost, checkTask} from '../project/check-references.js';
import {hostNames} from '../project/inventory/host-lists.js';
import {measureOf, type MeasureName, type Query, type MeasureValue} from './measures.js';

/**
 * The value of a measure at a moment. A task or host that does not exist is an InputError: it would
 * read as "none", and an expectation could pass by mistake.
 */
export function readMeasure(moment: Moment, {measure, subject = ''}: Query): MeasureValue {
	const kind = measureOf(measure).subject;
	if (kind === 'task' || kind === 'host') {
		(kind === 'task' ? checkTask : checkHost)(subject, moment.timeline.project);
	}

	return measureOf(measure).read(moment, subject);
}

const mostTold = 12;

/** A reading in words. */
export function readingInWords(
	moment: Moment,
	{measure, subject = ''}: Query,
	reading: MeasureValue,
): string {
	if (typeof reading === 'boolean') {
		return reading ? 'yes' : 'no';
	}

	if (typeof reading === 'number') {
		return measureOf(measure).tell?.(reading, moment, subject) ?? formatNumber(reading);
	}

	const isHosts = measureOf(measure).kind === 'hosts';
	const isWholeFleet = () =>
		isDeepStrictEqual(new Set(reading), new Set(hostNames(moment.timeline.fleet)));
	if (isHosts && reading.length > 3 && isWholeFleet()) {
		return `all ${count(reading.length, 'host')}`;
	}

	const words = reading
		.slice(0, mostTold)
		.map(word => (isHosts || /^\d+$/.test(word) ? word : `"${word}"`));
	return (
		joinWords([
			...words,
			...(reading.length > mostTold ? [`${formatNumber(reading.length - mostTold)} more`] : []),
		]) || (isHosts ? 'no host' : 'none')
	);
}

/** For a learner, who has not seen the names of the measures. */
const sentences: Readonly<Record<MeasureName, (told: string, subject: string) => string>> = {
	exit_code: told => `the run ended with ${told}`,
	stopped: told => (told === 'yes' ? 'the playbook stopped early' : 'the playbook ran to its end'),
	pending: told => `${told} stayed pending`,
	in_service: told => `${told} ended in service`,
	drained: told => `${told} ended drained`,
	stranded: told => `${told} ended stranded`,
	failed: told => `${told} failed`,
	unreachable: told => `${told} ended unreachable`,
	out_of_service: told => `${told} ended out of service`,
	failed_serving: told => `${told} failed and still took traffic`,
	unguarded: told => `${told} ended with a guard off`,
	not_in_recap: told => `the recap left out ${told}`,
	lowest_serving: told => `the fewest hosts serving at once was ${told}`,
	services: told => `the services were ${told}`,
	outages: told => `the services that went down were ${told}`,
	shortfalls: told => `the services that ran short were ${told}`,
	lowest: (told, service) => `at its lowest, ${service} had ${told} serving`,
	batches: told => `the rollout took ${told}`,
	batch_sizes: told => `the sizes of the batches were ${told}`,
	plays: told => `the plays that ran were ${told}`,
	tasks: told => `the tasks that ran were ${told}`,
	seconds: told => `the run took ${told}`,
	stranding_failures: told => `${told} of the single failures would strand a host`,
	ran: (told, task) => `${told} ran "${task}"`,
	times: (told, task) => `the number of starts of "${task}" was ${told}`,
	printed: (told, task) => `"${task}" printed ${told}`,
	tasks_on: (told, host) => `${host} ran ${told}`,
};

/** A reading as a clause that says what happened. */
export const readingAsClause = (moment: Moment, query: Query, reading: MeasureValue): string =>
	sentences[query.measure](readingInWords(moment, query, reading), query.subject ?? '');
