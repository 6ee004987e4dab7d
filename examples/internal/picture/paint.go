package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"time"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/inconsolata"

	"github.com/archebt/arche-bt/examples/internal/space"
)

// Sizes in pixels.
const (
	margin     = 12.0
	lineHeight = 20.0
	keyWidth   = 18.0
	loneSide   = 480.0 // of a panel that has the picture to itself
	sharedSide = 380.0
)

const faint = 56 // of 255

var paper = color.RGBA{0xff, 0xff, 0xff, 0xff}

// painter lays panels out in rows of two, with the legend below, and paints them.
type painter struct {
	*gg.Context
	panels []Panel
	places []place
	legend []Key
	keysAt []space.Vec2
	canvas Canvas
}

// place maps a world to pixels.
type place struct {
	origin space.Vec2
	scale  float64
}

func (p place) pixel(at space.Vec2) space.Vec2 { return p.origin.Add(at.Scale(p.scale)) }

func newPainter(panels []Panel, legend []Key) *painter {
	p := &painter{panels: panels, legend: legend}
	side, columns := loneSide, min(len(panels), 2)
	if columns > 1 {
		side = sharedSide
	}
	width := margin + float64(columns)*(side+margin)

	var top, bottom float64
	for i, panel := range panels {
		if i%columns == 0 {
			top = bottom + lineHeight + margin/2
		}
		scale := side / max(panel.Size.X, panel.Size.Y)
		p.places = append(p.places, place{space.V(margin+float64(i%columns)*(side+margin), top), scale})
		bottom = max(bottom, math.Round(top+panel.Size.Y*scale))
	}

	at := space.V(margin, bottom+lineHeight)
	for _, key := range legend {
		length := keyWidth + float64(len([]rune(key.Text))*inconsolata.Regular8x16.Advance)
		if at.X+length > width-margin {
			at = space.V(margin, at.Y+lineHeight)
		}
		p.keysAt = append(p.keysAt, at)
		at.X += length + margin
	}
	p.Context = gg.NewContext(int(width), int(at.Y+lineHeight))
	p.SetFontFace(inconsolata.Regular8x16)
	return p
}

// paint returns the picture of the present frame, which is good until the next call.
func (p *painter) paint(now time.Duration) *image.RGBA {
	p.SetColor(paper)
	p.Clear()
	for i, panel := range p.panels {
		p.panel(panel, p.places[i])
	}
	p.SetColor(Ink.withAlpha(255))
	p.DrawStringAnchored(Time(now, 1), float64(p.Width())-margin, lineHeight, 1, 0)
	for i, key := range p.legend {
		p.key(key, p.keysAt[i])
	}
	return p.Image().(*image.RGBA)
}

func (p *painter) panel(panel Panel, where place) {
	p.canvas.Shapes = p.canvas.Shapes[:0]
	panel.Draw(&p.canvas)

	// Shapes may stick out of the world, so each panel is painted on a sheet of its own.
	size := panel.Size.Scale(where.scale)
	sheet := gg.NewContext(int(math.Round(size.X)), int(math.Round(size.Y)))
	sheet.SetFontFace(inconsolata.Regular8x16)
	for _, agents := range []bool{false, true} {
		for _, shape := range p.canvas.Shapes {
			if shape.Agent.IsZero() != agents {
				paintShape(sheet, shape, place{scale: where.scale})
			}
		}
	}
	corner := image.Pt(int(where.origin.X), int(where.origin.Y))
	draw.Draw(p.Image().(*image.RGBA), sheet.Image().Bounds().Add(corner), sheet.Image(), image.Point{}, draw.Over)

	p.SetColor(Grey.withAlpha(255))
	p.SetLineWidth(1)
	p.DrawRectangle(where.origin.X-0.5, where.origin.Y-0.5, float64(sheet.Width()+1), float64(sheet.Height()+1))
	p.Stroke()
	p.SetColor(Ink.withAlpha(255))
	p.DrawString(panel.Title, where.origin.X, where.origin.Y-margin/2)
}

func (p *painter) key(key Key, at space.Vec2) {
	sample := Shape{Form: key.Form, Colour: key.Colour, At: space.V(6, 0), Radius: 5}
	switch key.Form {
	case Line, Box:
		sample.At, sample.To = space.V(1, -5), space.V(11, 5)
	case Cone:
		sample.At, sample.Radius, sample.Spread, sample.Faint = space.V(0, 0), 13, 1.2, true
	}
	paintShape(p.Context, sample, place{at, 1})
	p.SetColor(Ink.withAlpha(255))
	p.DrawString(key.Text, at.X+keyWidth, at.Y+4)
}

func paintShape(pen *gg.Context, shape Shape, place place) {
	pen.SetColor(shape.Colour.withAlpha(255))
	if shape.Faint {
		pen.SetColor(shape.Colour.withAlpha(faint))
	}
	pen.SetLineWidth(1.5)
	at, to := place.pixel(shape.At), place.pixel(shape.To)
	radius := max(shape.Radius*place.scale, 1)
	switch shape.Form {
	case Disc:
		pen.DrawCircle(at.X, at.Y, radius)
		pen.Fill()
	case Ring:
		pen.DrawCircle(at.X, at.Y, radius)
		pen.Stroke()
	case Cone:
		pen.MoveTo(at.X, at.Y)
		pen.DrawArc(at.X, at.Y, radius, shape.Facing-shape.Spread/2, shape.Facing+shape.Spread/2)
		pen.Fill()
	case Line:
		pen.DrawLine(at.X, at.Y, to.X, to.Y)
		pen.Stroke()
	case Cross:
		pen.DrawLine(at.X-radius, at.Y-radius, at.X+radius, at.Y+radius)
		pen.DrawLine(at.X-radius, at.Y+radius, at.X+radius, at.Y-radius)
		pen.Stroke()
	case Box:
		pen.DrawRectangle(at.X, at.Y, to.X-at.X, to.Y-at.Y)
		pen.Fill()
	case Text:
		pen.DrawStringAnchored(shape.Text, math.Round(at.X), math.Round(at.Y), 0.5, 0.25)
	}
}

// Time writes a duration with some decimals: in seconds, or from six hours on in days.
func Time(d time.Duration, decimals int) string {
	if d >= 6*time.Hour {
		return fmt.Sprintf("%.*f d", decimals, d.Hours()/24)
	}
	return fmt.Sprintf("%.*f s", decimals, d.Seconds())
}
