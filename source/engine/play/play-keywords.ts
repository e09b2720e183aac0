import {exitCodes, InputError} from '../../base/input-error.js';
import {didYouMean} from '../../base/suggest.js';
import type {Play, PlayKeyword, Setting} from '../../project/playbook.js';
import {findUnknown, fromJson, toBoolean, toText} from '../../template/convert.js';
import {renderOptional} from '../../template/render.js';
import {TemplateError} from '../../template/values.js';
import type {Assumptions} from '../assumptions.js';
import type {Program} from '../run/program.js';
import type {Strategy} from '../steps.js';
import {writtenText} from '../../project/tasks/as-written.js';
import type {VariableScope} from '../variables/scope.js';

/**
 * These are rendered once for the play. The others are handed down as written, for each task to
 * render.
 */
const ownKeywords = [
	'serial',
	'order',
	'strategy',
	'max_fail_percentage',
	'gather_facts',
	'force_handlers',
] as const;

const strategies = new Map<string, Strategy>([
	['linear', 'linear'],
	['debug', 'linear'],
	['free', 'free'],
	['host_pinned', 'host_pinned'],
]);

const invalid = (keyword: string, {value, at}: Setting, hint: string) =>
	new InputError(`${keyword} cannot be "${toText(value)}".`, {
		at,
		hint,
		exitCode: exitCodes.parseError,
	});

/** Nothing if it comes to `omit` or none, or is unknown and has no answer. */
export function renderSetting(
	keyword: string,
	setting: Setting,
	scope: VariableScope,
	assumptions: Assumptions,
): Setting | undefined {
	try {
		let value =
			assumptions.renderAnswerable(setting.at, scope, () => renderOptional(setting.value, scope)) ??
			null;
		const unknown = findUnknown(value);
		if (unknown && setting.at) {
			value = fromJson(
				assumptions.settle(
					{
						kind: 'keyword',
						at: setting.at,
						expression: `${keyword}: ${writtenText(setting.value)}`,
						unknown,
						assumed: null,
					},
					scope,
				),
			);
		}

		return value === null ? undefined : {value, at: setting.at};
	} catch (error) {
		if (!(error instanceof TemplateError)) {
			throw error;
		}

		const {undefinedName} = error.details;
		throw new InputError(`${keyword} cannot be rendered: ${error.message}`, {
			at: setting.at,
			hint:
				undefinedName &&
				`A play's keywords see no host or group variables. Give it with -e ${undefinedName}=VALUE.`,
			exitCode: exitCodes.parseError,
		});
	}
}

/** The play's keywords with `--set` applied, and those that are the play's own rendered. */
export function effectivePlayKeywords(
	play: Play,
	program: Program,
	scope: VariableScope,
	assumptions: Assumptions,
): Play['keywords'] {
	const keywords: Partial<Record<PlayKeyword, Setting>> = {...play.keywords};
	if (program.options.set && program.pairing.isRollout(play)) {
		for (const [keyword, value] of Object.entries(program.options.set)) {
			keywords[keyword as PlayKeyword] = value === null ? undefined : {value: fromJson(value)};
		}
	}

	for (const keyword of ownKeywords) {
		keywords[keyword] &&= renderSetting(keyword, keywords[keyword], scope, assumptions);
	}

	return keywords;
}

export function booleanOf(keyword: PlayKeyword, keywords: Play['keywords']): boolean | undefined {
	const setting = keywords[keyword];
	const value = setting && toBoolean(setting.value);
	if (setting && value === undefined) {
		throw invalid(keyword, setting, 'Write true or false.');
	}

	return value;
}

export function percentageOf(setting: Setting | undefined): number | undefined {
	if (!setting) {
		return undefined;
	}

	const text = toText(typeof setting.value === 'boolean' ? Number(setting.value) : setting.value)
		.replace('%', '')
		.trim();
	if (text === '' || Number.isNaN(Number(text))) {
		throw invalid('max_fail_percentage', setting, 'Give a number from 0 to 100.');
	}

	return Number(text);
}

export function strategyOf(setting: Setting): Strategy {
	// Mitogen's strategies change only how hosts are connected to.
	const name = toText(setting.value)
		.replace(/^ansible\.(builtin|legacy)\./, '')
		.replace(/^(.*\.)?mitogen_/, '');
	const strategy = strategies.get(name);
	if (!strategy) {
		throw new InputError(`There is no strategy "${toText(setting.value)}".`, {
			at: setting.at,
			hint: didYouMean(name, strategies.keys()) ?? 'Use linear, free or host_pinned.',
		});
	}

	return strategy;
}
