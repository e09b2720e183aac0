import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import type {Dict, Value, Variables} from '../../template/values.js';
import type {Assumptions} from '../assumptions.js';
import type {Fault} from '../inputs.js';
import type {Effect, Outcome, PlayRun} from '../steps.js';
import type {VariableScope} from '../variables/scope.js';
import type {World} from '../run/world.js';

/** A task being worked out for one host. It reads the world and changes nothing. */
export type Evaluation = {
	readonly task: Task;
	readonly play: PlayRun;
	readonly host: Host;
	readonly world: World;
	readonly scope: VariableScope;
	readonly assumptions: Assumptions;
	/** An injected failure. */
	readonly fault: Fault | undefined;
};

/** A change that a task asks for. `target` is the delegate that delegate_facts sends it to. */
export type Write =
	| {
			readonly kind: 'set' | 'include' | 'facts';
			readonly variables: Variables;
			readonly target?: Host;
	  }
	| {
			readonly kind: 'add_host';
			readonly name: string;
			readonly groups: readonly string[];
			readonly variables: Variables;
	  }
	| {readonly kind: 'group_by'; readonly group: string; readonly parents: readonly string[]};

export type IncludeRequest = {readonly args: Dict; readonly loopVariables: Variables};

/** One run of a module: the whole task, or one item of its loop. */
export type Attempt = Pick<Outcome, 'failure' | 'skippedBy' | 'message' | 'fault'> & {
	readonly status: 'ok' | 'failed' | 'skipped' | 'unreachable';
	readonly isChanged?: boolean;
	/** Whether ignore_errors or ignore_unreachable lets the host go on. */
	readonly isIgnored?: boolean;
	/** What `register` holds beyond the status. With `isOpen`, all other fields are unknown. */
	readonly fields?: ReadonlyArray<readonly [string, Value]>;
	readonly isOpen?: boolean;
	readonly seconds?: number;
	readonly delegate?: Host;
	readonly effects?: readonly Effect[];
	readonly writes?: readonly Write[];
	readonly notify?: readonly string[];
	readonly includes?: readonly IncludeRequest[];
};

/** The result of a task on one host, before the run applies it. */
export type Execution = Pick<Attempt, 'writes' | 'notify' | 'includes'> & {
	readonly outcome: Outcome;
	/** For `register`, and for `ansible_failed_result`. */
	readonly result: Value | undefined;
};
