import {combineVariables} from '../../project/combine-variables.js';
import type {Play, Role} from '../../project/playbook.js';
import type {Value, Variables} from '../../template/values.js';
import type {Program} from '../run/program.js';
import type {Level, LiveLevel} from '../variables/precedence.js';
import {exportedDefaults, exportedVariables, roleNameLevel} from '../variables/role-variables.js';
import type {VariableSource} from '../variables/scope.js';
import {hostPrecedence, taskPrecedence} from '../variables/task-precedence.js';
import {varsFileLevel} from '../variables/vars-files.js';
import type {CompiledPlay} from './compile-play.js';

export type PublicRoles = {readonly defaults: Variables; readonly vars: Variables};

export const noPublicRoles: PublicRoles = {defaults: new Map(), vars: new Map()};

/** What the rest of the play sees once these roles have joined it. */
export function withRoles(
	earlier: PublicRoles,
	roles: readonly Role[],
	{project: {config}, release}: Program,
): PublicRoles {
	const add = (base: Variables, levelsOf: (role: Role) => Variables[]) =>
		combineVariables(
			[base, ...roles.filter(role => role.isPublic).flatMap(role => levelsOf(role).reverse())],
			config.hashBehaviour,
		);
	return {
		defaults: add(earlier.defaults, exportedDefaults),
		vars: add(earlier.vars, role => exportedVariables(role, release)),
	};
}

/** What is worked out once for a play, however many batches and runs use it. */
export class PlayContext {
	readonly roles: PublicRoles;
	readonly roleNames: LiveLevel;
	/** The answers to vars_prompt, filled in before the play starts. */
	readonly prompted = new Map<string, Value>();
	/** The last file first. */
	readonly varsFiles: Level[] = [];
	readonly hostSource: VariableSource;
	compiled: CompiledPlay | undefined;

	constructor(
		readonly program: Program,
		readonly play: Play,
	) {
		const isSeenAtOnce = (role: Role) => role.isListed || !program.release.has('exportsAfterRole');
		this.roles = withRoles(
			noPublicRoles,
			play.roles.filter(role => isSeenAtOnce(role)),
			program,
		);
		this.roleNames = roleNameLevel(play.roles);
		this.hostSource = {
			precedence: hostPrecedence(program, play),
			files: program.project.filesFor(play),
		};
		for (const entry of play.varsFiles) {
			this.varsFiles.unshift(varsFileLevel(entry, program.project, this.playSource()));
		}
	}

	/** The variables that the play's own keywords see. */
	playSource(): VariableSource {
		return {precedence: taskPrecedence(this), files: this.hostSource.files};
	}
}
