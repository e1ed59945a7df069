//! Changes to genes: towards an instance, or from one instance to the next.

use fastrand::Rng;
use isomer_eval::{Tensor, Value, builtins};
use isomer_ir::{DYNAMIC, Type, TypeKind};

use super::draft::{Drafter, Miss, Stage};
use super::genes::{Gene, Genes, MAX_ELEMENTS, Setting, Site, UNRANKED, integers, refit};
use super::numbers::{below, chance, pick};
use super::shapes;
use crate::run::ints;

/// Repairs can add axes of extent 1 without end, and clauses take time with the square of their number.
const MAX_RANK: usize = 12;

impl Drafter<'_> {
    /// Changes what may be to blame for `miss`. `used` are the genes that its draft read.
    pub fn repair(&mut self, miss: &Miss, used: &[Site]) {
        // This late the shapes fit, which may have been hard to find, and the numbers may well be to blame.
        if matches!(miss.stage, Stage::Engine | Stage::Comparison) && chance(&mut self.rng, 25) {
            return self.refill(used);
        }
        let rng = &mut self.rng;
        let suspects = match (rng.u32(..100), &miss.own[..], &used[miss.below.clone()]) {
            (0..65, own @ [_, ..], _) => own,
            (0..95, _, below @ [_, ..]) => below,
            _ => used,
        };
        if !miss.wishes.is_empty() && chance(rng, 45) {
            let (a, b) = pick(rng, &miss.wishes);
            let (from, to) = if chance(rng, 65) { (a, b) } else { (b, a) };
            if self.grant(from, to, suspects) {
                return;
            }
        }
        for _ in 0..*pick(&mut self.rng, &[1, 1, 1, 2, 3]) {
            self.change_one(suspects, 5);
        }
    }

    /// Changes an instance into what may be another.
    pub fn vary(&mut self, used: &[Site]) {
        if self.subject.mixes_sizes() && chance(&mut self.rng, 15) {
            return self.refill(used);
        }
        let rng = &mut self.rng;
        match rng.u32(..13) {
            0 => {
                let from = self.others.first().map_or(self.element, |first| first.ty().element());
                replace_everywhere(&mut self.genes, &from.into(), &shapes::element(rng).into());
            }
            1 => replace_everywhere(&mut self.genes, &rng.i64(1..5).into(), &shapes::extent(rng).into()),
            // Where all extents are equal, the wrong axis fits as well as the right one.
            3 => {
                let extent = rng.i64(2..4).into();
                (2..9).for_each(|from: i64| replace_everywhere(&mut self.genes, &from.into(), &extent));
            }
            4 | 5 => self.turn_one(used),
            2 => {
                let axes = if chance(rng, 10) { UNRANKED } else { *pick(rng, &[1, 1, 2, 3, 0x7f]) };
                for gene in self.genes.values_mut().filter(|gene| matches!(gene, Gene::Hidden(_))) {
                    *gene = Gene::Hidden(if chance(rng, 80) { axes } else { 0 });
                }
            }
            _ => (0..*pick(rng, &[1, 1, 2, 3])).for_each(|_| self.change_one(used, 20)),
        }
    }

    /// The same, but it leaves types and contents alone where it can.
    pub fn vary_shapes(&mut self, used: &[Site]) {
        let rng = &mut self.rng;
        match rng.u32(..14) {
            12 | 13 => self.hide_one(used),
            0 => replace_everywhere(&mut self.genes, &rng.i64(1..5).into(), &rng.i64(1..5).into()),
            1 => self.turn_one(used),
            // A reshape stays valid if the number of elements stays, or grows on both of its sides.
            2..5 => {
                let share = *pick(rng, &[25, 50]);
                self.change_lists(share, shapes::regrouped)
            }
            5 | 6 => self.change_lists(70, |rng, items| {
                let place = below(rng, items.len());
                items
                    .iter()
                    .enumerate()
                    .map(|(at, &item)| if at == place && item < 4 { 2 * item } else { item })
                    .collect()
            }),
            7 => {
                let extent = rng.i64(1..3);
                self.change_lists(70, |_, items| [&[extent], items].concat())
            }
            _ => (0..*pick(rng, &[1, 1, 2])).for_each(|_| self.change_one(used, 2)),
        }
    }

    /// Changes about this percentage of the shapes, and of the indices that may be shapes.
    fn change_lists(&mut self, share: u32, change: impl Fn(&mut Rng, &[i64]) -> Vec<i64>) {
        for gene in self.genes.values_mut().filter(|gene| !matches!(gene, Gene::Attribute(_))) {
            let items = gene
                .numbers()
                .filter(|items| !items.is_empty() && items.iter().all(|item| (1..256).contains(item)));
            if let Some(items) = items.filter(|_| chance(&mut self.rng, share))
                && let Some(changed) = gene.with_numbers(&change(&mut self.rng, &items))
            {
                *gene = changed;
            }
        }
    }

    /// Gives all data other contents of the same type.
    fn refill(&mut self, sites: &[Site]) {
        let setting = Setting::without_peers(self.subject, self.element, &self.others);
        for site in sites {
            if let Some(Gene::Data(tensor)) = self.genes.get_mut(site)
                && let Some(contents) = setting.contents(&mut self.rng, tensor.ty())
            {
                *tensor = contents;
            }
        }
    }

    /// Hides one more extent or rank, or shows it again. The check of a replacement's type then catches less.
    fn hide_one(&mut self, sites: &[Site]) {
        let can_hide = |site: &&Site| matches!(self.genes.get(*site), Some(Gene::Hidden(_)));
        let sites = Vec::from_iter(sites.iter().filter(can_hide));
        if !sites.is_empty()
            && let Gene::Hidden(axes) = &mut self.genes[*pick(&mut self.rng, &sites)]
        {
            *axes ^= *pick(&mut self.rng, &[1, 2, 4, 8, 16, UNRANKED]);
        }
    }

    /// Lays the elements of some data along other axes.
    fn turn_one(&mut self, sites: &[Site]) {
        let data: Vec<&Site> =
            sites.iter().filter(|site| matches!(self.genes.get(*site), Some(Gene::Data(_)))).collect();
        if data.is_empty() {
            return;
        }
        let (rng, genes) = (&mut self.rng, &mut self.genes);
        let gene = &mut genes[*pick(rng, &data)];
        let mut extents = gene.numbers().unwrap_or_default();
        if extents.len() < 2 || rng.bool() {
            extents.extend(std::iter::repeat_n(1, 1 + below(rng, 2)));
        } else {
            let (place, last) = (below(rng, extents.len() - 1), extents.len() - 1);
            extents.swap(place, last);
        }
        if let Some(turned) = gene.with_numbers(&extents) {
            *gene = turned;
        }
    }

    /// `hiding` is how likely, in percent, a gene that hides nothing is to be taken when it comes up.
    fn change_one(&mut self, sites: &[Site], hiding: u32) {
        if sites.is_empty() {
            return;
        }
        let (rng, genes) = (&mut self.rng, &mut self.genes);
        let mut site = *pick(rng, sites);
        for _ in 0..8 {
            match genes.get(&site) {
                Some(Gene::Hidden(0)) if !chance(rng, hiding) => site = *pick(rng, sites),
                Some(Gene::Choice(_)) if rng.bool() => site = *pick(rng, sites),
                _ => break,
            }
        }
        let setting = Setting::without_peers(self.subject, self.element, &self.others);
        match genes.get(&site).and_then(|gene| tweak(rng, gene, &setting)) {
            Some(gene) => genes.insert(site, gene),
            None => genes.swap_remove(&site),
        };
    }

    /// Puts `to` in the place of `from` in one of these genes, if any holds it.
    fn grant(&mut self, from: &Value, to: &Value, sites: &[Site]) -> bool {
        if matches!(from, Value::Type(ty) if ty.element() == *ty)
            && to.ty().is_some_and(holds_data)
            && self.rng.bool()
        {
            replace_everywhere(&mut self.genes, from, to);
            return true;
        }
        let genes = sites.iter().filter_map(|site| Some((*site, self.genes.get(site)?)));
        let changes: Vec<(Site, Gene)> = genes
            .flat_map(|(site, gene)| std::iter::repeat(site).zip(replacements(gene, from, to)))
            .collect();
        if !changes.is_empty() {
            let (site, gene) = pick(&mut self.rng, &changes).clone();
            self.genes.insert(site, gene);
        }
        !changes.is_empty()
    }
}

/// A gene like this one, or none if it is to be drawn again.
fn tweak(rng: &mut Rng, gene: &Gene, setting: &Setting) -> Option<Gene> {
    if let Gene::Hidden(axes) = gene {
        return Some(Gene::Hidden(if *axes == 0 { rng.u8(..) } else { 0 }));
    }
    chance(rng, 55).then_some(())?;
    let mut items = gene.numbers()?;
    if let Gene::Data(tensor) = gene
        && (items.is_empty() || chance(rng, 40))
    {
        return setting.contents(rng, tensor.ty()).map(Gene::Data);
    }
    let count = Some(items.len()).filter(|&count| count > 0)?;
    let (place, other) = (below(rng, count), below(rng, count));
    match rng.u32(..10) {
        0 => items.swap(place, other),
        1..4 => items[place] = items[place].saturating_add(1),
        4..7 => items[place] = items[place].saturating_sub(1),
        7 => items[place] = rng.i64(0..2),
        _ => items[place] = shapes::extent(rng),
    }
    let changed = gene.with_numbers(&items)?;
    match (&changed, gene) {
        (Gene::Data(new), Gene::Data(old)) if old.splat().is_none() || rng.bool() => {
            setting.contents(rng, new.ty()).map(Gene::Data)
        }
        _ => Some(changed),
    }
}

/// Each way to put `to` where the gene holds `from`.
fn replacements(gene: &Gene, from: &Value, to: &Value) -> Vec<Gene> {
    let mut found = Vec::new();
    match (gene, from, to) {
        (Gene::Attribute(value), ..) if value == from => return vec![Gene::Attribute(to.clone())],
        (Gene::Data(own), &Value::Type(from), &Value::Type(to)) if own.ty() == from && !holds_data(to) => {
            found.push(Gene::Result(to))
        }
        (Gene::Result(own), &Value::Type(from), &Value::Type(to)) if *own == from => {
            found.push(Gene::Result(to))
        }
        (Gene::Data(own), &Value::Type(from), &Value::Type(to)) if own.ty() == from => {
            found.extend(refit(own, to).map(Gene::Data))
        }
        (_, &Value::Type(from), &Value::Type(to)) => found.extend(gene.with_element(from, to)),
        (Gene::Data(tensor) | Gene::Indices(tensor), ..)
            if from.tensor() == Some(tensor) || tensor.is_splat_of(from) =>
        {
            let filled = builtins::full(to, &tensor.ty().into()).unwrap_or(to.clone());
            found.extend(filled.tensor().map(|filled| gene.with_tensor(filled.elements().into())));
        }
        _ => {}
    }
    let Some(items) = gene.numbers() else { return found };
    let spliced = |from: &[i64], to: &[i64]| {
        let is_at = |&place: &usize| items[place..].starts_with(from) && (place == 0 || !from.is_empty());
        let splice = |place| gene.with_numbers(&[&items[..place], to, &items[place + from.len()..]].concat());
        Vec::from_iter((0..=items.len()).filter(is_at).filter_map(splice))
    };
    if let (Some(from), Some(to)) = (ints(from), ints(to)) {
        found.extend(spliced(&from, &to));
    }
    if let (Some(from), Some(to)) = (from.int(), to.int()) {
        found.extend(spliced(&[from], &[to]));
        // It may be the length of a list of steps or sizes.
        if matches!(gene, Gene::Attribute(Value::List(_)))
            && items.len() as i64 == from
            && (0..7).contains(&to)
        {
            let resized = items.iter().copied().chain(std::iter::repeat(1)).take(to as usize);
            found.extend(gene.with_numbers(&Vec::from_iter(resized)));
        }
        // It may be a rank.
        if matches!(gene, Gene::Data(_)) && items.len() as i64 == from && (0..7).contains(&to) {
            let mut extents: Vec<i64> =
                items.iter().rev().copied().chain([2, 3].into_iter().cycle()).take(to as usize).collect();
            extents.reverse();
            found.extend(gene.with_numbers(&extents));
        }
    }
    found
}

/// Replaces an element type, or an extent wherever it may be one.
pub fn replace_everywhere(genes: &mut Genes, from: &Value, to: &Value) {
    for gene in genes.values_mut().filter(|gene| matches!(gene, Gene::Data(_) | Gene::Result(_))) {
        let changed = match (from, to) {
            (&Value::Type(from), &Value::Type(to)) => gene.with_element(from, to),
            (&Value::Int(from), &Value::Int(to)) => {
                let extents = gene.numbers().unwrap_or_default().into_iter();
                gene.with_numbers(&Vec::from_iter(extents.map(|it| if it == from { to } else { it })))
            }
            _ => None,
        };
        if let Some(changed) = changed {
            *gene = changed;
        }
    }
}

/// Whether drawn numbers can have just this type. A dynamic extent of another value is no type of its own.
fn holds_data(ty: Type) -> bool {
    let is_written_dynamic = ty.shape().is_none_or(|shape| shape.contains(&DYNAMIC));
    ty.element().width().is_some() && !is_written_dynamic && !matches!(*ty, TypeKind::MemRef { .. })
}

impl Gene {
    /// The extents of data, or the items of indices and attributes.
    pub fn numbers(&self) -> Option<Vec<i64>> {
        match self {
            Gene::Data(tensor) => Some(tensor.shape().into()),
            Gene::Result(ty) => Some(ty.shape()?.into()),
            Gene::Indices(tensor) | Gene::Attribute(Value::Tensor(tensor)) => {
                ints(&builtins::ints(&tensor.clone().into())?)
            }
            Gene::Attribute(Value::Int(number)) => Some(vec![*number]),
            Gene::Attribute(value) => ints(value),
            Gene::Choice(_) | Gene::Hidden(_) | Gene::Bounds(_) => None,
        }
    }

    pub fn with_numbers(&self, items: &[i64]) -> Option<Gene> {
        let reshaped = |ty: Type| match ty.kind() {
            _ if ty.shape() == Some(items) => Some(ty),
            TypeKind::Vector { .. } => None,
            _ if items.len() > MAX_RANK => None,
            _ => items.iter().all(|&extent| extent >= 0).then(|| Type::tensor(items, ty.element())),
        };
        Some(match self {
            // A list is spliced at each of its places, which takes the square of its length.
            _ if items.len() as u64 > MAX_ELEMENTS => return None,
            _ if items.iter().any(|item| item.unsigned_abs() > 1 << 16) => return None,
            Gene::Data(tensor) => Gene::Data(refit(tensor, reshaped(tensor.ty())?)?),
            Gene::Result(ty) => Gene::Result(reshaped(*ty)?),
            Gene::Indices(tensor) | Gene::Attribute(Value::Tensor(tensor)) => {
                let is_as_long = tensor.ty().element_count() == Some(items.len() as u64);
                let flat = Type::tensor(&[items.len() as i64], tensor.ty().element());
                self.with_tensor(integers(if is_as_long { tensor.ty() } else { flat }, items)?)
            }
            Gene::Attribute(Value::Int(_)) => Gene::Attribute(Value::Int(*items.first()?)),
            Gene::Attribute(_) => Gene::Attribute(items.iter().copied().map(Value::Int).collect()),
            Gene::Choice(_) | Gene::Hidden(_) | Gene::Bounds(_) => return None,
        })
    }

    pub fn with_tensor(&self, tensor: Tensor) -> Gene {
        match self {
            Gene::Indices(_) => Gene::Indices(tensor),
            Gene::Attribute(_) => Gene::Attribute(tensor.into()),
            _ => Gene::Data(tensor),
        }
    }

    fn with_element(&self, from: Type, to: Type) -> Option<Gene> {
        let changed = |ty: Type| (ty.element() == from).then(|| ty.with_element(to.element()));
        match self {
            Gene::Data(tensor) | Gene::Indices(tensor) => {
                Some(self.with_tensor(refit(tensor, changed(tensor.ty())?)?))
            }
            Gene::Result(ty) => changed(*ty).map(Gene::Result),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indices_grow_no_longer_than_other_tensors() {
        let gene = Gene::Indices(integers(Type::tensor(&[1], Type::integer(32)), &[0]).unwrap());
        assert!(gene.with_numbers(&vec![0; MAX_ELEMENTS as usize]).is_some());
        assert!(gene.with_numbers(&vec![0; MAX_ELEMENTS as usize + 1]).is_none());
    }
}
