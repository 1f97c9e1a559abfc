import typing

import pandas

from . import datasets as datasets
from . import explore as explore
from . import practice as practice
from .explore.caching import cached as cached
from .explore.controls import Checkbox as Checkbox
from .explore.controls import Choice as Choice
from .explore.controls import Slider as Slider
from .explore.controls import Text as Text
from .explore.drawing.style import STYLES as STYLES
from .explore.explorer import Explorer as Explorer
from .explore.explorer import explorer as explorer
from .explore.scene import Scene as Scene
from .fitting.classification import LogisticRegression as LogisticRegression
from .fitting.classification import SoftmaxRegression as SoftmaxRegression
from .fitting.generative import GaussianDiscriminant as GaussianDiscriminant
from .fitting.generative import NaiveBayes as NaiveBayes
from .fitting.maximizing.diagnosis import MaximumWarning as MaximumWarning
from .fitting.maximizing.maximum import maximize as maximize
from .fitting.regression import LinearRegression as LinearRegression
from .fitting.separation import SeparationWarning as SeparationWarning
from .fitting.whitening import CollinearityWarning as CollinearityWarning
from .models.bernoulli import Beta as Beta
from .models.bernoulli import bernoulli_map as bernoulli_map
from .models.bernoulli import bernoulli_mle as bernoulli_mle
from .models.categorical import Dirichlet as Dirichlet
from .models.categorical import categorical_map as categorical_map
from .models.categorical import categorical_mle as categorical_mle
from .models.gaussian import Gaussian as Gaussian
from .models.gaussian import gaussian_mle as gaussian_mle
from .models.logistic import logit as logit
from .models.logistic import sigmoid as sigmoid
from .models.optimizers import IRLS as IRLS
from .models.optimizers import SGD as SGD
from .models.optimizers import GradientDescent as GradientDescent
from .models.optimizers import Newton as Newton
from .models.poisson import Gamma as Gamma
from .models.priors import GaussianPrior as GaussianPrior
from .models.priors import LaplacePrior as LaplacePrior
from .models.softmax import softmax as softmax

read_table: typing.Callable[..., pandas.DataFrame]
