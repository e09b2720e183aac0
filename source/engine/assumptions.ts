import type {Task} from '../project/playbook.js';
import type {Json} from './inputs.js';
import type {Assumption} from './steps.js';
import type {VariableScope} from './variables/scope.js';

/** Collects the assumptions of one evaluation. */
export class Assumptions {
	readonly made: Assumption[] = [];

	constructor(private readonly task?: Task) {}

	/**
	Gives the user's answer if there is one. Otherwise records the assumption and gives its value.
	*/
	settle(assumption: Assumption, scope: VariableScope): Json {
		const answer = scope.viewpoint.world.program.answers.toAssumption(assumption, scope, this.task);
		if (answer !== undefined) {
			return answer;
		}

		const isRecorded = this.made.some(
			({at, expression}) => at === assumption.at && expression === assumption.expression,
		);
		if (!isRecorded) {
			this.made.push(assumption);
		}

		return assumption.assumed;
	}
}
