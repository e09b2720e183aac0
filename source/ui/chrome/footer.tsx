import {activeBindings} from '../../session/keys.js';
import type {Session} from '../../session/session.js';
import {Lines} from '../lines.js';
import type {Scene} from '../sheet.js';
import {
	bold, fit, join, restyle, space, span, widthOf, type Line,
} from '../text/line.js';
import {messageLine} from './sentences.js';

/** The hints of the keys that apply, as many as fit. */
export function hintsLine(session: Session, width: number): Line {
	const {overlay} = session;
	const bindings = activeBindings(session);
	const isShadowed = (index: number) => bindings.slice(0, index).some(({actions}) => Object.keys(bindings[index]!.actions)[0]! in actions);
	const verb = overlay?.kind === 'menu' ? overlay.verb : (overlay?.kind === 'prompt' ? 'confirm' : undefined);
	const hints = bindings.flatMap(({hint}, index) => hint && !isShadowed(index) ? [{...hint, text: hint.keys === 'Enter' ? verb ?? hint.text : hint.text}] : []);
	const draw = (mostRank: number) => join(hints.filter(({rank}) => rank <= mostRank).map(({keys, text}) => [bold(keys, 'accent'), span(` ${text}`)]), space(2));
	const mostRank = hints.map(({rank}) => rank).toSorted((a, b) => b - a).find(rank => widthOf(draw(rank)) <= width);
	return draw(mostRank ?? 0);
}

export function Footer({scene, width}: {readonly scene: Scene; readonly width: number}) {
	// A page covers the sentences, where messages otherwise go.
	const message = scene.session.overlay?.kind === 'page' ? messageLine(scene) : undefined;
	return <Lines width={width} lines={[restyle(fit([space(1), ...message ?? hintsLine(scene.session, width - 1)], width), {fill: 'surface'})]}/>;
}
