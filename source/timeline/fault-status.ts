import {faultKey, type Fault} from '../engine/index.js';
import type {Moment} from './moment.js';

/** Whether a fault has acted yet. `position` is just after the step in which it first did. */
export type FaultStatus = {
	readonly fault: Fault;
	readonly status: 'armed' | 'fired' | 'never-fired';
	readonly position?: number;
};

export function faultStatuses(moment: Moment): FaultStatus[] {
	const {setup, events} = moment.timeline;
	return setup.faults.map(fault => {
		const firstStep = events.fired.get(faultKey(fault));
		const position = fault.task === undefined ? 0 : firstStep && firstStep.index + 1;
		if (position !== undefined && position <= moment.position) {
			return {fault, status: 'fired', position};
		}

		return {fault, status: moment.isEnd ? 'never-fired' : 'armed'};
	});
}
