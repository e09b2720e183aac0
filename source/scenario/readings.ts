import {isDeepStrictEqual} from 'node:util';
import type {Moment} from '../analysis/moment.js';
import {count, formatNumber, joinWords} from '../analysis/sentences/words.js';
import {namesOf} from '../engine/members.js';
import {checkHost, checkTask} from '../engine/references.js';
import {measureOf, type Query, type Reading} from './measures.js';

/** Throws an InputError if the subject does not exist: it would read as "none", and pass for true. */
export function read(moment: Moment, {measure, subject = ''}: Query): Reading {
	const kind = measureOf(measure).subject;
	if (kind) {
		(kind === 'task' ? checkTask : checkHost)(subject, moment.timeline.project);
	}

	return measureOf(measure).read(moment, subject);
}

const mostTold = 12;

/** A reading in words. */
export function tell(moment: Moment, {measure}: Query, reading: Reading): string {
	if (typeof reading === 'boolean') {
		return reading ? 'yes' : 'no';
	}

	if (typeof reading === 'number') {
		return measureOf(measure).tell?.(reading, moment) ?? formatNumber(reading);
	}

	const isHosts = measureOf(measure).kind === 'hosts';
	if (isHosts && reading.length > 3 && isDeepStrictEqual(new Set(reading), new Set(namesOf(moment.timeline.fleet)))) {
		return `all ${count(reading.length, 'host')}`;
	}

	const words = reading.slice(0, mostTold).map(word => isHosts || /^\d+$/.test(word) ? word : `"${word}"`);
	return joinWords([...words, ...reading.length > mostTold ? [`${formatNumber(reading.length - mostTold)} more`] : []]) || (isHosts ? 'no host' : 'none');
}
