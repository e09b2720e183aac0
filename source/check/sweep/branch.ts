import {simulationOf, Timeline} from '../../timeline/timeline.js';
import {faultOf, type Trials} from './trials.js';

/** Whether the fault does nothing before its step, so that a run can branch off there. */
const canBranch = ({step, kind, isSameStartForAll}: Trials): boolean =>
	step.batch.play.strategy === 'linear' && (kind !== 'release' || isSameStartForAll);

/** The healthy run with the fault of some trials, on the hosts that a pattern names. */
export function runWithFault(healthy: Timeline, trials: Trials, hosts: string): Timeline {
	const faults = [...healthy.setup.faults, faultOf(trials, hosts)];
	if (!canBranch(trials)) {
		return healthy.withFaults(faults);
	}

	const branch = simulationOf(healthy).branchAt(trials.step, faultOf({...trials, start: 1}, hosts));
	return new Timeline({...healthy.setup, faults}, branch, healthy.model, healthy);
}
