import type {Value} from '../../template/values.js';
import {renderArguments} from '../task/arguments.js';
import type {Attempt, Evaluation} from '../task/execution.js';
import {validateArguments} from './argument-spec.js';
import {includeVariables} from './include-vars.js';
import {addHost, groupBy} from './inventory.js';
import {assert, debug, failAction} from './debug-fail-assert.js';
import {setFact} from './set-fact.js';

function setStats(evaluation: Evaluation): Attempt {
	const stats = new Map<Value, Value>([
		['per_host', false],
		['aggregate', true],
		...renderArguments(evaluation),
	]);
	return {status: 'ok', fields: [['ansible_stats', stats]]};
}

/** The modules that act on the controller alone. They work for real, and connect to no host. */
export const controllerActions: ReadonlyMap<string, (evaluation: Evaluation) => Attempt> = new Map([
	['add_host', addHost],
	['assert', assert],
	['debug', debug],
	['fail', failAction],
	['group_by', groupBy],
	['include_vars', includeVariables],
	['set_fact', setFact],
	['set_stats', setStats],
	['validate_argument_spec', validateArguments],
]);
