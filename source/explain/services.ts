import {printable} from '../base/printable.js';
import type {Step} from '../engine/index.js';
import {
	countedOf,
	isOutage,
	isShort,
	worstFirst,
	type Service,
	type ServiceLevel,
} from '../timeline/services/service.js';
import type {Timeline} from '../timeline/timeline.js';
import {stepName} from './task-results.js';
import {count, describeBatch, formatNumber, hostsDo, joinWords} from './words.js';

/** `all` is a group's name, but makes a poor subject for a sentence. */
export function serviceName({name}: Service): string {
	return name === 'all' || name === 'ungrouped' ? 'the service' : printable(name);
}

/** Such as "needs 2 for a quorum". */
export function describeNeed({needs, floor, isQuorum}: Service): string {
	return isQuorum && floor === undefined
		? `needs ${formatNumber(needs)} for a quorum`
		: `needs ${formatNumber(needs)}`;
}

const mostListed = 6;

/** Which groups were taken for services, and what each needs. */
export function describeServices({services}: Timeline, most = mostListed): string {
	if (services.length === 0) {
		return 'No group of two or more hosts was taken for a service. Name one with --service GROUP.';
	}

	const listed = services.length > most ? services.slice(0, most - 1) : services;
	const names = listed.map(
		service =>
			`${printable(service.name)} (${count(service.hosts.length, 'host')}, ${describeNeed(service)})`,
	);
	const rest = services.length - listed.length;
	const list = joinWords(rest > 0 ? [...names, `${formatNumber(rest)} more`] : names);
	return `${services.length === 1 ? 'Service' : 'Services'}: ${list}.`;
}

/** Such as "1 of 3". */
export const describeShare = ({service, counted}: ServiceLevel): string =>
	`${formatNumber(counted)} of ${formatNumber(service.hosts.length)}`;

/** What a level that is too low means, as a clause: "etcd has no quorum". */
export function shortfallClause(level: ServiceLevel): string {
	const name = serviceName(level.service);
	if (!isOutage(level)) {
		return `${name} is below its floor`;
	}

	return level.service.isQuorum && level.least > 0 ? `${name} has no quorum` : `${name} is down`;
}

function servingClause(level: ServiceLevel): string {
	const {service, least, counted} = level;
	const serving = `${describeShare(level)} ${counted === 1 ? 'serves' : 'serve'}`;
	const caveat =
		counted < least ? ` (not counting ${formatNumber(least - counted)} that failed)` : '';
	return service.needs > 1
		? `${serving}${caveat}, and it needs ${formatNumber(service.needs)}`
		: serving + caveat;
}

const mostTold = 3;

/** A sentence for each service that a step has just taken below its need, or further below. */
export function describeNewShortfalls(timeline: Timeline, step: Step): string[] {
	const position = step.index + 1;
	const {services} = timeline.stateLog;
	const isNews = (level: ServiceLevel) => {
		const {service, serving, failed} = services.levelAt(level.service, position - 1);
		return isShort(level) && level.counted < countedOf(service, serving, failed);
	};

	return timeline.services
		.map(service => services.levelAt(service, position))
		.filter(level => isNews(level))
		.sort(worstFirst)
		.slice(0, mostTold)
		.map((level, index) => {
			const when = level.least < level.serving ? 'Meanwhile' : 'Now';
			return `${index === 0 ? when : 'Also'} ${shortfallClause(level)}: ${servingClause(level)}.`;
		});
}

/** Where a level was reached: 'during the handler "Restart", in batch 2 of 3'. */
export function describePlace(
	timeline: Timeline,
	{position, least, serving}: ServiceLevel,
): string {
	const step = timeline.steps[position - 1];
	if (!step) {
		return 'from the start';
	}

	const batch = describeBatch(step.batch);
	const place = `${least < serving ? 'during' : 'after'} ${stepName(step)}`;
	return printable(batch ? `${place}, in ${batch}` : place);
}

/** How low a service fell, and when. */
export const describeShortfall = (timeline: Timeline, level: ServiceLevel): string =>
	`${shortfallClause(level)} ${describePlace(timeline, level)}: ${servingClause(level)}.`;

/** A service's worst moment, and the hosts that it then lacked. */
export function explainShortfall(timeline: Timeline, level: ServiceLevel): string {
	const missing = timeline.at(level.position).missingFrom(level.service);
	const areRestarting = level.restarting.length === missing.length;
	const fate = areRestarting
		? hostsDo(missing, 'is restarting', 'restart at the same time')
		: hostsDo(missing, 'is out', 'are out');
	const cause = missing.length > 0 ? ` ${fate}.` : '';
	return describeShortfall(timeline, level) + cause;
}
