import type {Timeline} from '../timeline.js';
import {
	countedOf,
	isOutage,
	isShort,
	worstFirst,
	type Service,
	type ServiceLevel,
} from './service.js';

/** A spell in which a service has fewer hosts than it needs. */
export type Shortfall = {
	readonly service: Service;
	/**
	 * An outage falls below the service's default need. Otherwise only the user's floor is missed.
	 */
	readonly kind: 'outage' | 'capacity';
	/** The first position at which it is short, and the first at which it no longer is. */
	readonly from: number;
	readonly until?: number;
	readonly lowest: ServiceLevel;
	/** Where the rollout itself first took a host out in this spell, if it did. */
	readonly takenOut?: ServiceLevel;
};

/** The first of the lowest levels. */
export function lowestAmong(levels: readonly ServiceLevel[]): ServiceLevel {
	let lowest = levels[0]!;
	for (const level of levels) {
		lowest = worstFirst(level, lowest) < 0 ? level : lowest;
	}

	return lowest;
}

/** A service's shortfalls in order, as far as the timeline has been taken. */
export function shortfallsOfService(timeline: Timeline, service: Service): Shortfall[] {
	const levels = timeline.levelsOf(service);
	const shortfalls: Shortfall[] = [];
	let spell: ServiceLevel[] = [];
	const endSpell = (until?: number) => {
		if (spell.length > 0) {
			const lowest = lowestAmong(spell);
			const takenOut = spell.find(({isTakenOut}) => isTakenOut);
			const kind = isOutage(lowest) ? 'outage' : 'capacity';
			shortfalls.push({service, kind, from: spell[0]!.position, until, lowest, takenOut});
			spell = [];
		}
	};

	for (const [index, level] of levels.entries()) {
		if (!isShort(level)) {
			endSpell(level.position);
			continue;
		}

		spell.push(level);
		const next = level.position + 1;
		// A dip ends with its step, unless the next step touches the service too.
		const isOverAfterStep = countedOf(service, level.serving, level.failed) >= service.needs;
		if (isOverAfterStep && levels[index + 1]?.position !== next) {
			endSpell(next);
		}
	}

	endSpell();
	return shortfalls;
}

/** Every service's shortfalls, worst first, as far as the timeline has been taken. */
export const shortfallsOf = (timeline: Timeline): Shortfall[] =>
	timeline.services
		.flatMap(service => shortfallsOfService(timeline, service))
		.sort((a, b) => worstFirst(a.lowest, b.lowest));
