import type {Position} from '../base/position.js';
import type {Value, Variables} from '../template/values.js';

/**
 * A keyword's value as written, which may be a template, and where it stands. Without a position it
 * came from a flag or ansible.cfg.
 */
export type Setting = {readonly value: Value; readonly at?: Position};

/** One expression of `when`, `until`, `changed_when` or `failed_when`. */
export type Condition = {readonly value: Value; readonly at: Position};

/** What a play, role, block or import hands down to its tasks. The nearest one wins. */
export type InheritedKeyword =
	| 'any_errors_fatal'
	| 'become'
	| 'become_method'
	| 'become_user'
	| 'check_mode'
	| 'connection'
	| 'delegate_facts'
	| 'delegate_to'
	| 'diff'
	| 'environment'
	| 'ignore_errors'
	| 'ignore_unreachable'
	| 'no_log'
	| 'notify'
	| 'port'
	| 'remote_user'
	| 'run_once'
	| 'throttle'
	| 'timeout';

export type PlayKeyword =
	| InheritedKeyword
	| 'force_handlers'
	| 'gather_facts'
	| 'max_fail_percentage'
	| 'order'
	| 'serial'
	| 'strategy';

export type Loop = {
	/** The lookup of a `with_*` form; absent for `loop`. */
	readonly lookup?: string;
	readonly items: Setting;
	/** `loop_control` as written, with `break_when` apart. */
	readonly control: Variables;
	readonly breakWhen: readonly Condition[];
};

/** One use of a role: under `roles`, as a dependency, or by import_role or include_role. */
export type Role = {
	readonly name: string;
	/** What stands before " : " in its tasks' names. */
	readonly label: string;
	readonly path: string;
	/** Equal for the uses that Ansible runs only once in a play. */
	readonly identity: string;
	readonly allowDuplicates: boolean;
	readonly defaults: Variables;
	/** From the role's vars/ folder. */
	readonly vars: Variables;
	/** From `vars:` on its entry under `roles` or `dependencies`. */
	readonly entryVars: Variables;
	readonly parameters: Variables;
	readonly dependencies: readonly Role[];
	/** The role that depends on it, imports it or includes it. */
	readonly parent?: Role;
	/** Under `roles` or `dependencies`, as against imported or included. */
	readonly isListed: boolean;
	/** Whether its defaults and variables are seen by the rest of the play. */
	readonly isPublic: boolean;
	/** Its own handlers, without those of its dependencies. */
	readonly handlers: readonly Task[];
};

export type Task = {
	readonly kind: 'task';
	readonly at: Position;
	readonly lastLine: number;
	/** As written; may be a template. */
	readonly name?: Value;
	/** The module as written, and without `ansible.builtin.` or `ansible.legacy.`. */
	readonly action: string;
	readonly module: string;
	/**
	 * A dict, a template of one, or a list of those to merge, of which the last wins. Free-form text
	 * is under `_raw_params`.
	 */
	readonly args: Value;
	/** Where set, it fails with this message on each host that does not skip it. */
	readonly refusal?: string;
	/** Its own and those it inherits, the play's aside. */
	readonly keywords: Readonly<Partial<Record<InheritedKeyword, Setting>>>;
	/** Inherited conditions first. */
	readonly when: readonly Condition[];
	/** Inherited ones included, the play's too. May hold templates. */
	readonly tags: readonly Value[];
	/** Its own over those of enclosing blocks, imports and includes. */
	readonly vars: Variables;
	/** `vars` of the dynamic includes that led here, its own if it is one. They beat set_fact. */
	readonly includeParameters: Variables;
	readonly role?: Role;
	readonly register?: string;
	readonly loop?: Loop;
	readonly changedWhen: readonly Condition[];
	readonly failedWhen: readonly Condition[];
	readonly until: readonly Condition[];
	readonly retries?: Setting;
	readonly delay?: Setting;
	readonly async?: Setting;
	readonly poll?: Setting;
	readonly isHandler: boolean;
	readonly listen: readonly string[];
	/** A handler's top-level block, or the run of bare handlers that it stands in. */
	readonly listedIn?: Block;
	/** The dynamic include that loaded it. */
	readonly includedBy?: Task;
	/**
	 * Added by Ansible itself: fact gathering, a role's argument check, the flush after each section.
	 */
	readonly implicit?: true;
	/** The role or playbook that it takes the place of, which is not installed. */
	readonly standsInFor?: string;
};

export type Block = {
	readonly kind: 'block';
	readonly at: Position;
	/**
	 * What it stands for: `block:`, a run of bare tasks, an imported file, or a role with its
	 * dependencies first.
	 */
	readonly origin: 'block' | 'tasks' | 'import' | 'role';
	readonly name?: string;
	/** With origin `role`. */
	readonly role?: Role;
	readonly tasks: readonly Node[];
	readonly rescue: readonly Node[];
	readonly always: readonly Node[];
};

export type Node = Task | Block;

export type Prompt = {
	readonly name: string;
	readonly at: Position;
	readonly default?: Value;
	readonly isPrivate: boolean;
};

export type Play = {
	readonly at: Position;
	readonly name?: Value;
	readonly hosts: Setting;
	readonly keywords: Readonly<Partial<Record<PlayKeyword, Setting>>>;
	readonly tags: readonly Value[];
	readonly vars: Variables;
	/** Each entry is a name, or a list of names of which the first that exists is read. */
	readonly varsFiles: readonly Setting[];
	readonly prompts: readonly Prompt[];
	/** The absolute folder of the file that it stands in. */
	readonly folder: string;
	/** Which of the playbooks on the command line it came from. */
	readonly playbook: number;
	readonly gatherFacts: Task;
	readonly preTasks: readonly Block[];
	/** The roles, then `tasks`. */
	readonly tasks: readonly Block[];
	readonly postTasks: readonly Block[];
	/** Those of the roles, imported ones too, and the play's own, in the order that they run. */
	readonly handlers: readonly Task[];
	/** Those under `roles`, and the imported ones. */
	readonly roles: readonly Role[];
};

/** What a dynamic include brings in. */
export type Included = {
	readonly blocks: readonly Block[];
	/** The roles that join the play with it, imported ones too, and their handlers in order. */
	readonly roles: readonly Role[];
	readonly handlers: readonly Task[];
};
