import {toText} from '../template/convert.js';
import {renderPartly} from '../template/render.js';
import {Template, TemplateError, Unknown, type Scope, type Value} from '../template/values.js';

function attempt(template: Template, scope: Scope): string | TemplateError {
	try {
		const value = renderPartly(template, scope);
		return value instanceof Unknown ? template.source : toText(value ?? '');
	} catch (error) {
		if (error instanceof TemplateError) {
			return error;
		}

		throw error;
	}
}

/**
 * A play's or a task's name. It never fails: an expression that does is marked in place, as Ansible
 * marks it.
 */
export function renderName(name: Value, scope: Scope): string {
	if (!(name instanceof Template)) {
		return toText(name).trim();
	}

	const whole = attempt(name, scope);
	if (typeof whole === 'string') {
		return whole.trim();
	}

	if (!scope.release.has('marksErrorsInNames')) {
		return name.source.trim();
	}

	let errors = 0;
	return name.source
		.replaceAll(/{{.*?}}/gs, expression => {
			const part = attempt(new Template(expression), scope);
			if (typeof part === 'string') {
				return part;
			}

			return part.details.undefinedName === undefined
				? expression
				: `<< error ${++errors} - ${part.message} >>`;
		})
		.trim();
}
