import {exitCodes, InputError} from '../../base/input-error.js';
import type {Setting} from '../../project/playbook.js';
import type {Project} from '../../project/project.js';
import {isList} from '../../template/convert.js';
import {hasTemplates, render} from '../../template/render.js';
import {TemplateError, Unknown, type Value, type Variables} from '../../template/values.js';
import {liveLevel, type Level, type Viewpoint} from './precedence.js';
import {VariableScope, type VariableSource} from './scope.js';

/** No task reads the name, so there is none to list an assumption: it becomes a warning. */
class FileNameScope extends VariableScope {
	override assumeEnvironment({subject}: Unknown, at: Setting['at']): string {
		const message = `${subject} is taken to be unset, so that its default names the file.`;
		this.viewpoint.world.program.warn({message, at});
		return '';
	}
}

/** A name that cannot be rendered yet, for want of a fact or a host, is passed over. */
function renderName(name: Value, scope: FileNameScope, at: Setting['at']): Value {
	try {
		const rendered = render(name, scope);
		if (rendered instanceof Unknown) {
			const message = `This file is not read: only a real run can tell ${rendered.subject}.`;
			scope.viewpoint.world.program.warn({message, at});
		}

		return rendered;
	} catch (error) {
		if (error instanceof TemplateError && error.details.undefinedName !== undefined) {
			return null;
		}

		throw error;
	}
}

/**
One entry of `vars_files`. `source` is what its name may refer to. Ansible says nothing of a file
that is missing.
*/
export function varsFileLevel(
	{value, at}: Setting,
	project: Project,
	source: VariableSource,
): Level {
	const candidates = isList(value) ? value : [value];
	const read = (names: readonly Value[]): Variables | undefined => {
		const path = names
			.map(name => (typeof name === 'string' ? source.files.findFile(name, 'vars') : undefined))
			.find(found => typeof found === 'string');
		if (path !== undefined && source.files.listFiles(path).length > 0) {
			throw new InputError('vars_files names a folder.', {
				at,
				hint: 'Name its files, or load it with `include_vars: {dir: ...}`.',
				exitCode: exitCodes.parseError,
			});
		}

		return path === undefined ? undefined : project.readVariables(path, 'vars_files');
	};

	if (!hasTemplates(value)) {
		return read(candidates) ?? new Map();
	}

	let last: {viewpoint: Viewpoint; variables: Variables | undefined} | undefined;
	return liveLevel(viewpoint => {
		if (last?.viewpoint !== viewpoint) {
			last = {
				viewpoint,
				variables: read(
					candidates.map(name => renderName(name, new FileNameScope(source, viewpoint), at)),
				),
			};
		}

		return last.variables;
	});
}
